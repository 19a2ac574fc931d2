import * as fflate from "fflate";
import { internet } from "./internet.js";
import * as wire from "./mechanisms.js";

export const decodeDeflate = (stored: Uint8Array, limit: number): Uint8Array => wire.inflate("Deflate", stored, limit);
export const encodeDeflate = (plain: Uint8Array): Uint8Array => fflate.deflateSync(plain);
export const decodeZlib = (stored: Uint8Array, limit: number): Uint8Array => wire.inflate("Zlib", stored, limit);
export const encodeZlib = (plain: Uint8Array): Uint8Array => fflate.zlibSync(plain);
export const decodeGzip = (stored: Uint8Array, limit: number): Uint8Array => wire.inflate("Gzip", stored, limit);
export const encodeGzip = (plain: Uint8Array): Uint8Array => fflate.gzipSync(plain);

export class Duration {
  seconds = 0;
}

const POINTER = 0xff;

function fitting(value: number, most: number): number {
  if (!Number.isInteger(value) || value < 0 || value > most) throw new wire.WireError(`${value} is out of range`);
  return value;
}

export function salted1Checksum(bytes: Uint8Array, salt: number): number {
  return bytes.reduce((all, byte) => all ^ byte, salt);
}

export function pseudo1Checksum(bytes: Uint8Array, before: Uint8Array): number {
  return internet([...before, ...bytes]);
}

export function decodeAbove(r: wire.Reader, base: number): number {
  return fitting(base + Number(r.readVarint()), 0xffff);
}

export function encodeAbove(w: wire.Writer, value: number, base: number): void {
  w.writeVarint(BigInt(fitting(fitting(value, 0xffff) - base, 0xffff)));
}

export function decodeShared(r: wire.Reader): string {
  const first = r.readByte();
  let bytes: Uint8Array;
  if (first === POINTER) {
    let at = r.readView(2).getUint16(0);
    while (r.earlier(at, at + 1)[0] === POINTER) at = r.earlier(at + 1, at + 3).reduce((high, low) => 256 * high + low);
    bytes = r.earlier(at + 1, at + 1 + r.earlier(at, at + 1)[0]!);
  } else {
    bytes = r.readBytes(first);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new wire.WireError("invalid UTF-8");
  }
}

const positions = () => new Map<string, number>();

export function encodeShared(w: wire.Writer, value: string): void {
  if (/\p{Surrogate}/u.test(value)) throw new wire.WireError("a lone surrogate");
  const known = w.state(positions).get(value);
  if (known !== undefined) return w.writeBytes([POINTER, known >> 8, known]);
  if (w.position <= 0xffff) w.state(positions).set(value, w.position);
  const bytes = new TextEncoder().encode(value);
  w.writeBytes([fitting(bytes.length, POINTER - 1), ...bytes]);
}

const inverted = (bytes: Uint8Array): Uint8Array => bytes.map((byte) => ~byte);
const readInverted = (r: wire.Reader): Uint8Array => inverted(r.readBytes(r.readView(2).getUint16(0)));

function writeInverted(w: wire.Writer, bytes: Uint8Array): void {
  w.writeView(2).setUint16(0, fitting(bytes.length, 0xffff));
  w.writeBytes(inverted(bytes));
}

export const decodeInvertedDistances = (r: wire.Reader): wire.Distances => r.readFrom(readInverted(r), wire.Distances);
export const decodeInvertedWords = (r: wire.Reader): wire.Words => r.readFrom(readInverted(r), wire.Words);
export const encodeInvertedDistances = (w: wire.Writer, value: wire.Distances): void => writeInverted(w, w.bytesOf(wire.Distances, value));
export const encodeInvertedWords = (w: wire.Writer, value: wire.Words): void => writeInverted(w, w.bytesOf(wire.Words, value));

export const decodeShifted = (stored: Uint8Array, _limit: number, by: number): Uint8Array => stored.map((byte) => byte - by);
export const encodeShifted = (plain: Uint8Array, by: number): Uint8Array => plain.map((byte) => byte + by);

export const decodeSeconds = (r: wire.Reader): Duration => ({ seconds: r.readByte() });
export const encodeSeconds = (w: wire.Writer, value: Duration): void => w.writeBytes([fitting(value.seconds, 0xff)]);
