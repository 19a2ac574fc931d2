import type { Reader } from "./reader.ts";
import type { Writer } from "./writer.ts";

export function decodeCobs(r: Reader, stored: Uint8Array, name: string): Uint8Array {
  const plain = new Uint8Array(stored.length);
  let [at, length] = [0, 0];
  if (stored.length === 0 || stored.includes(0)) throw r.fail(name, r.at, "invalid COBS");
  while (at < stored.length) {
    const code = stored[at++]!;
    if (at + code - 1 > stored.length) throw r.fail(name, r.at, "invalid COBS");
    for (let i = 1; i < code; i++) plain[length++] = stored[at++]!;
    if (code < 0xff && at < stored.length) length++;
  }
  return plain.subarray(0, length);
}

export function decodeSlip(r: Reader, stored: Uint8Array, name: string): Uint8Array {
  const plain = new Uint8Array(stored.length);
  let length = 0;
  for (let at = 0; at < stored.length; at++) {
    const byte = stored[at]!;
    const escaped = byte === 0xdb ? stored[++at] : 0xdc;
    if (byte === 0xc0 || (escaped !== 0xdc && escaped !== 0xdd)) throw r.fail(name, r.at, "invalid SLIP");
    plain[length++] = byte === 0xdb && escaped === 0xdc ? 0xc0 : byte;
  }
  return plain.subarray(0, length);
}

export function decodeTrimZeros(r: Reader, stored: Uint8Array, zeros: number, name: string): Uint8Array {
  if (stored.length === 0) throw r.fail(name, r.at, "invalid trimmed data, which keeps a byte");
  const plain = new Uint8Array(stored.length + zeros);
  plain.set(stored);
  return plain;
}

export function encodeCobs(_w: Writer, plain: Uint8Array, _name: string): Uint8Array {
  const stored = new Uint8Array(plain.length + Math.ceil(plain.length / 254) + 1);
  let [code, length] = [0, 1];
  for (let at = 0; at < plain.length; at++) {
    if (plain[at] !== 0) stored[length++] = plain[at]!;
    // A full block at the very end needs no empty one after it.
    if (plain[at] === 0 || (length - code === 0xff && at + 1 < plain.length)) {
      stored[code] = length - code;
      code = length++;
    }
  }
  stored[code] = length - code;
  return stored.subarray(0, length);
}

export function encodeSlip(_w: Writer, plain: Uint8Array, _name: string): Uint8Array {
  const stored = new Uint8Array(2 * plain.length);
  let length = 0;
  for (let at = 0; at < plain.length; at++) {
    const byte = plain[at]!;
    if (byte === 0xc0 || byte === 0xdb) stored[length++] = 0xdb;
    stored[length++] = byte === 0xc0 ? 0xdc : byte === 0xdb ? 0xdd : byte;
  }
  return stored.subarray(0, length);
}

export function encodeTrimZeros(w: Writer, plain: Uint8Array, zeros: number, name: string): Uint8Array {
  if (plain.length === 0) throw w.fail(name, w.at, "the value takes no bytes, so it cannot be trimmed");
  let length = plain.length;
  while (length > 1 && length > plain.length - zeros && plain[length - 1] === 0) length--;
  return plain.subarray(0, length);
}

export function xorWith(bytes: Uint8Array, key: Uint8Array): Uint8Array {
  const masked = new Uint8Array(bytes.length);
  for (let at = 0, keyAt = 0; at < bytes.length; at++, keyAt = keyAt + 1 < key.length ? keyAt + 1 : 0) {
    masked[at] = bytes[at]! ^ key[keyAt]!;
  }
  return masked;
}
