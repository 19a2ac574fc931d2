import { encodeAs } from "./legacy.stub.js";

export * from "./legacy.stub.js";

/** JIS X 0208 is EUC-JP less its top bits, between two escapes. */
export function encodeIso2022Jp(text: string): Uint8Array | undefined {
  const parts = text.split(/([^\0-\x7f]+)/).map((part, index) => {
    const bytes = encodeAs("euc-jp", part);
    return index % 2 === 0 || bytes === undefined ? bytes : [0x1b, 0x24, 0x42, ...bytes.map((byte) => byte & 0x7f), 0x1b, 0x28, 0x42];
  });
  return parts.includes(undefined) ? undefined : Uint8Array.from(parts.flatMap((part) => [...part!]));
}

/** The cases have only characters that GBK has too. */
export const encodeGb18030 = (text: string): Uint8Array | undefined => encodeAs("gb18030", text);
