import { Inflater, requireSound } from "./inflater.ts";
import { Crc } from "./sums.ts";

/** Inflates all of `stored`, as strictly as Rust does. It throws a `WireError` rather than give more than `limit` bytes. */
export function inflate(format: "Deflate" | "Zlib" | "Gzip", stored: Uint8Array, limit: number): Uint8Array {
  const stream = new Inflater(stored, limit);
  if (format === "Deflate") stream.takeBlocks();
  else if (format === "Zlib") takeZlib(stream);
  else do takeGzipMember(stream); while (stream.at < stored.length);
  requireSound(stream.at === stored.length);
  return stream.output.subarray(0, stream.length);
}

/** RFC 1950. */
function takeZlib(stream: Inflater): void {
  const HAS_DICTIONARY = 0x20;
  const ADLER_MODULUS = 65521;
  const bigEndian16 = () => (stream.bits(8) << 8) | stream.bits(8);
  const header = bigEndian16();
  requireSound((header & 0x8f00) === 0x0800 && (header & HAS_DICTIONARY) === 0 && header % 31 === 0);
  stream.takeBlocks();
  const { output, length } = stream;
  let [low, high] = [1, 0];
  for (let at = 0; at < length; at++) {
    if ((low += output[at]!) >= ADLER_MODULUS) low -= ADLER_MODULUS;
    if ((high += low) >= ADLER_MODULUS) high -= ADLER_MODULUS;
  }
  requireSound(bigEndian16() === high && bigEndian16() === low);
}

let gzipCrc: Crc | undefined;

/** RFC 1952. */
function takeGzipMember(stream: Inflater): void {
  const [HAS_SUM, HAS_EXTRA, HAS_NAME, HAS_COMMENT, RESERVED] = [2, 4, 8, 16, 0xe0];
  const crc = (gzipCrc ??= new Crc(32, 0x04c11db7n, 0xffffffffn, true, true, 0xffffffffn));
  const littleEndian32 = () => stream.bits(16) | (stream.bits(16) << 16);
  const { at: headerStart, length: start } = stream;
  requireSound(stream.bits(16) === 0x8b1f && stream.bits(8) === 8);
  const flags = stream.bits(8);
  requireSound((flags & RESERVED) === 0);
  stream.skip(8 * 6);
  if (flags & HAS_EXTRA) stream.skip(8 * stream.bits(16));
  if (flags & HAS_NAME) while (stream.bits(8) !== 0);
  if (flags & HAS_COMMENT) while (stream.bits(8) !== 0);
  if (flags & HAS_SUM) requireSound((crc.crc32(stream.input, headerStart, stream.at, 0, 0) & 0xffff) === stream.bits(16));
  stream.takeBlocks();
  requireSound(littleEndian32() === crc.crc32(stream.output, start, stream.length, 0, 0));
  requireSound(littleEndian32() === stream.length - start);
}
