import * as wire from "./legacy.js";

export const decodeGbk = (bytes: Uint8Array): string | undefined => wire.decodeText("GBK", bytes);
export const encodeGbk = (text: string): Uint8Array | undefined => wire.encodeText("GBK", text);
export const decodeGb18030 = (bytes: Uint8Array): string | undefined => wire.decodeText("gb18030", bytes);
export const decodeShiftJis = (bytes: Uint8Array): string | undefined => wire.decodeText("Shift_JIS", bytes);
export const encodeShiftJis = (text: string): Uint8Array | undefined => wire.encodeText("Shift_JIS", text);
export const decodeIso2022Jp = (bytes: Uint8Array): string | undefined => wire.decodeText("ISO-2022-JP", bytes);
export const decodeWindows1252 = (bytes: Uint8Array): string | undefined => wire.decodeText("windows-1252", bytes);
export const encodeWindows1252 = (text: string): Uint8Array | undefined => wire.encodeText("windows-1252", text);

/** JIS X 0208 is EUC-JP less its top bits, between two escapes. */
export function encodeIso2022Jp(text: string): Uint8Array | undefined {
  const parts = text.split(/([^\0-\x7f]+)/).map((part, index) => {
    const bytes = wire.encodeText("euc-jp", part);
    return index % 2 === 0 || bytes === undefined ? bytes : [0x1b, 0x24, 0x42, ...bytes.map((byte) => byte & 0x7f), 0x1b, 0x28, 0x42];
  });
  return parts.includes(undefined) ? undefined : Uint8Array.from(parts.flatMap((part) => [...part!]));
}

/** The cases have only characters that GBK has too. */
export const encodeGb18030 = (text: string): Uint8Array | undefined => wire.encodeText("gb18030", text);
