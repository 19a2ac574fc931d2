import * as fflate from "fflate";
import { WireError } from "./error.ts";

/** What fflate keeps of a stream: whether its last block has begun, whether a block is open, and the bits that are read. */
interface Progress {
  s: { f?: number; l?: unknown; p?: number };
  p: Uint8Array;
}

/** Inflates one DEFLATE stream from `stored` at `at`, and returns its bytes and where it ends. */
function inflateRaw(stored: Uint8Array, at: number, limit: number): [Uint8Array, number] {
  // A piece this long gives about a megabyte at most, so a bomb is stopped near its limit.
  const PIECE = 1024;
  const parts: Uint8Array[] = [];
  let length = 0;
  const stream = new fflate.Inflate((part) => {
    parts.push(part);
    length += part.length;
  });
  // Its API does not say where a stream ends, which is what tells a cut one from a whole one.
  const progress = stream as unknown as Progress;
  while (!progress.s.f || progress.s.l) {
    if (at >= stored.length) throw new WireError("the compressed data is cut short");
    const piece = stored.subarray(at, at + PIECE);
    at += piece.length;
    try {
      stream.push(piece, at === stored.length);
    } catch {
      throw new WireError("the compressed data is malformed");
    }
    if (length > limit) throw new WireError("the inflated data takes more memory than max_memory allows");
  }
  return [concatenated(parts), at - progress.p.length + (progress.s.p ? 1 : 0)];
}

function concatenated(parts: Uint8Array[]): Uint8Array {
  const all = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

/** Where the data of the gzip member at `at` starts. */
function afterGzipHeader(stored: Uint8Array, at: number): number {
  const [start, flags = 0xff] = [at, stored[at + 3]];
  if (stored[at] !== 0x1f || stored[at + 1] !== 0x8b || stored[at + 2] !== 8 || flags >= 0x20) throw new WireError("invalid gzip");
  at += 10;
  if (flags & 4) at += 2 + (stored[at] ?? 0) + 256 * (stored[at + 1] ?? 0);
  for (const text of [8, 16]) if (flags & text) at = stored.indexOf(0, at) + 1 || stored.length;
  if (flags & 2 && !holdsAt(stored, at, trailer("Gzip", stored.subarray(start, at)).subarray(0, 2))) throw new WireError("invalid gzip");
  return at + (flags & 2);
}

/** The sums that follow the data. fflate checks none, but it writes them. */
function trailer(format: "Zlib" | "Gzip", plain: Uint8Array): Uint8Array {
  return format === "Zlib" ? fflate.zlibSync(plain, { level: 0 }).subarray(-4) : fflate.gzipSync(plain, { level: 0 }).subarray(-8);
}

function holdsAt(stored: Uint8Array, at: number, bytes: Uint8Array): boolean {
  return bytes.every((byte, index) => stored[at + index] === byte);
}

/** Inflates all of `stored`, as strictly as Rust does. */
export function inflate(format: "Deflate" | "Zlib" | "Gzip", stored: Uint8Array, limit: number): Uint8Array {
  const [method = 0, flags = 0] = stored;
  if (format === "Zlib" && ((method & 0x8f) !== 8 || flags & 0x20 || (256 * method + flags) % 31 !== 0)) throw new WireError("invalid zlib");
  const members: Uint8Array[] = [];
  let at = 0;
  do {
    const [plain, end] = inflateRaw(stored, format === "Gzip" ? afterGzipHeader(stored, at) : format === "Zlib" ? 2 : 0, limit);
    const sums = format === "Deflate" ? new Uint8Array(0) : trailer(format, plain);
    if (!holdsAt(stored, end, sums)) throw new WireError("the inflated data has the wrong sum");
    members.push(plain);
    limit -= plain.length;
    at = end + sums.length;
  } while (format === "Gzip" && at < stored.length);
  if (at !== stored.length) throw new WireError("bytes follow the compressed data");
  return concatenated(members);
}
