import type { Reader } from "./reader.ts";
import { LONE_SURROGATE, textOfUtf8 } from "./utf8.ts";
import type { Writer } from "./writer.ts";

function textOfUnits(units: Uint8Array | Uint16Array): string {
  // Engines limit how many arguments a call may have.
  const MOST_ARGUMENTS = 4096;
  let text = "";
  for (let at = 0; at < units.length; at += MOST_ARGUMENTS) {
    text += String.fromCharCode.apply(null, units.subarray(at, at + MOST_ARGUMENTS) as unknown as number[]);
  }
  return text;
}

function wellFormed(r: Reader, text: string | undefined, encoding: string, at: number, name: string): string {
  if (text === undefined || LONE_SURROGATE.test(text)) throw r.fail(name, at, "invalid " + encoding);
  return text;
}

export function decodeAscii(r: Reader, at: number, length: number, name: string): string {
  const text = textOfUtf8(r.buffer, at, length);
  if (text?.length !== length) throw r.fail(name, at, "invalid ASCII");
  return text;
}

export function encodeAscii(w: Writer, text: string, name: string): void {
  const start = w.at;
  w.utf8(text, name);
  if (w.at - start !== text.length) throw w.fail(name, start, "ASCII cannot hold a character of the text");
}

export function decodeLatin1(r: Reader, at: number, length: number, _name: string): string {
  return textOfUnits(r.buffer.subarray(at, at + length));
}

export function encodeLatin1(w: Writer, text: string, name: string): void {
  w.refuseText(text, /[^\0-\xff]/, "Latin-1", name);
  const at = w.take(text.length);
  for (let i = 0; i < text.length; i++) w.buffer[at + i] = text.charCodeAt(i);
}

/** Java's modified UTF-8. Its surrogates may be alone. */
function textOfMutf8(bytes: Uint8Array, at: number, end: number): string | undefined {
  const units = new Uint16Array(end - at);
  let count = 0;
  while (at < end) {
    const first = bytes[at++]!;
    const more = first < 0x80 ? 0 : first < 0xe0 ? 1 : 2;
    if (first === 0 || (first >= 0x80 && first < 0xc0) || first >= 0xf0 || at + more > end) return undefined;
    let unit = more === 0 ? first : first & (0x3f >> more);
    for (let i = 0; i < more; i++) {
      if ((bytes[at]! & 0xc0) !== 0x80) return undefined;
      unit = (unit << 6) | (bytes[at++]! & 63);
    }
    if (more === 2 ? unit < 0x800 : more === 1 && unit !== 0 && unit < 0x80) return undefined;
    units[count++] = unit;
  }
  return textOfUnits(units.subarray(0, count));
}

export function decodeMutf8(r: Reader, at: number, length: number, name: string): string {
  // The two differ only in a zero, and in characters that take two units.
  const text = textOfUtf8(r.buffer, at, length);
  if (text !== undefined && !NOT_LIKE_UTF8.test(text)) return text;
  return wellFormed(r, textOfMutf8(r.buffer, at, at + length), "modified UTF-8", at, name);
}

const NOT_LIKE_UTF8 = /[\0\ud800-\udfff]/;

export function encodeMutf8(w: Writer, text: string, name: string): void {
  if (!NOT_LIKE_UTF8.test(text)) return w.utf8(text, name);
  w.refuseText(text, LONE_SURROGATE, "modified UTF-8", name);
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    const more = unit > 0 && unit < 0x80 ? 0 : unit < 0x800 ? 1 : 2;
    w.writeByte(more === 0 ? unit : (more === 1 ? 0xc0 : 0xe0) | (unit >> (6 * more)));
    for (let left = more - 1; left >= 0; left--) w.writeByte(0x80 | ((unit >> (6 * left)) & 63));
  }
}

function decodeUtf16(r: Reader, at: number, length: number, isLittle: boolean, name: string): string {
  const units = new Uint16Array(length >> 1);
  for (let i = 0; i < units.length; i++) units[i] = isLittle ? r.u16le(at + 2 * i) : r.u16be(at + 2 * i);
  return wellFormed(r, length % 2 === 0 ? textOfUnits(units) : undefined, "UTF-16", at, name);
}

function encodeUtf16(w: Writer, text: string, isLittle: boolean, name: string): void {
  w.refuseText(text, LONE_SURROGATE, "UTF-16", name);
  const at = w.take(2 * text.length);
  for (let i = 0; i < text.length; i++) w.view.setUint16(at + 2 * i, text.charCodeAt(i), isLittle);
}

export function decodeUtf16le(r: Reader, at: number, length: number, name: string): string {
  return decodeUtf16(r, at, length, true, name);
}

export function encodeUtf16le(w: Writer, text: string, name: string): void {
  encodeUtf16(w, text, true, name);
}

export function decodeUtf16be(r: Reader, at: number, length: number, name: string): string {
  return decodeUtf16(r, at, length, false, name);
}

export function encodeUtf16be(w: Writer, text: string, name: string): void {
  encodeUtf16(w, text, false, name);
}
