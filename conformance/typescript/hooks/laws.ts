import * as wire from "./laws.js";

export class Session {
  last = 0;
}

export function decodeEscaped(r: wire.Reader): bigint {
  const first = r.readByte();
  return BigInt(first < 255 ? first : r.readView(2).getUint16(0));
}

export function encodeEscaped(value: bigint): Uint8Array | undefined {
  const number = Number(value);
  if (number < 0 || number > 0xffff) return undefined;
  return number < 255 ? Uint8Array.of(number) : Uint8Array.of(255, number >> 8, number);
}

export function validateValidated(value: wire.Validated): void {
  if (value.item1 > value.item2) throw new wire.WireError("out of order");
}

const reversed = (text: string): string => [...text].reverse().join("");

export function decodeReversed(r: wire.Reader): string {
  const length = r.varint32(32, false, "") >>> 0;
  return reversed(r.utf8(r.take(length, ""), length, ""));
}

export function encodeReversed(w: wire.Writer, value: string): void {
  if (/\p{Surrogate}/u.test(value)) throw new wire.WireError("a lone surrogate");
  const bytes = new TextEncoder().encode(reversed(value));
  w.writeVarint(BigInt(bytes.length));
  w.writeBytes(bytes);
}

export function sum(bytes: Uint8Array): number {
  return bytes.reduce((all, byte) => (((all << 1) | (all >> 15)) & 0xffff) ^ byte, 0);
}

export function decodeDelta(r: wire.Reader, context: Session): number {
  return (context.last ^= r.readByte());
}

export function encodeDelta(w: wire.Writer, value: number, context: Session): void {
  if ((value & 0xff) !== value) throw new wire.WireError("no byte");
  w.writeBytes([value ^ context.last]);
  context.last = value;
}
