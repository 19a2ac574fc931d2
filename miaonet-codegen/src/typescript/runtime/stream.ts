import { NO_BYTES } from "./cursor.ts";
import { WireError, placed } from "./error.ts";
import { type WireType, openReader, requireBytes } from "./message.ts";
import { EXPECTED } from "./reader.ts";

const FRAMED_LIMIT = 1 << 20;
/** Lower, since a message with no frame is decoded again each time that more of it arrives. */
const UNFRAMED_LIMIT = 1 << 16;
/** The room that is kept once the large message that took more is gone. */
const RETAINED = 1 << 16;

/** A type with a frame, or one that takes some bytes, does not run to their end, and has no context. */
type Streamable<T, C extends unknown[]> = WireType<T, C> & { codec: { endsBy: "header" | "content" } };

interface DeframerOptions {
  /** The most bytes that a message may have, header included. The default is 1 MiB, or 64 KiB if it has no frame. */
  limit?: number;
  /** Skips a byte at a time past whatever does not decode or is over the limit, as on a noisy serial line. */
  resynchronize?: boolean;
}

/** Takes the bytes of a stream in pieces of any size, and gives its messages. */
export class Deframer {
  private readonly limit: number | undefined;
  private readonly resynchronizes: boolean;
  private buffer = NO_BYTES;
  private start = 0;
  private end = 0;
  private isFinished = false;
  private skippedBytes = 0;
  /** The next message takes at least this many bytes, if it is of the type `wantedBy`. */
  private wanted = 0;
  private wantedBy: unknown = undefined;

  constructor({ limit, resynchronize = false }: DeframerOptions = {}) {
    if (limit !== undefined && !(Number.isInteger(limit) && limit >= 0)) throw new RangeError(`${limit} is no limit`);
    this.limit = limit;
    this.resynchronizes = resynchronize;
  }

  /** How many bytes have been pushed, but neither decoded nor skipped. */
  get pending(): number {
    return this.end - this.start;
  }

  /** How many bytes have been skipped so far. */
  get skipped(): number {
    return this.skippedBytes;
  }

  /** Adds a copy of the next bytes of the stream. */
  push(bytes: Uint8Array): void {
    requireBytes(bytes);
    const { buffer, pending } = this;
    const size = pending + bytes.length;
    const isOversized = buffer.length > 4 * Math.max(RETAINED, size);
    if (isOversized || this.end + bytes.length > buffer.length) {
      // With half of the room free after each move, the copying stays linear.
      if (isOversized || buffer.length < 2 * size) this.buffer = new Uint8Array(2 * size);
      if (pending > 0) this.buffer.set(buffer.subarray(this.start, this.end));
      this.start = 0;
      this.end = pending;
    }
    this.buffer.set(bytes, this.end);
    this.end += bytes.length;
    this.isFinished &&= bytes.length === 0;
  }

  /** Says that no more bytes will come, so that `next` waits for none. Pushing more takes that back. */
  finish(): void {
    this.isFinished = true;
  }

  /**
   * The next message, or null until all of it has come. Each call may ask for another type.
   * It throws a `WireError` if the message is malformed, is over the limit, or is cut short by `finish`.
   */
  next<T, C extends unknown[]>({ codec }: Streamable<T, C>, ...context: C): T | null {
    this.requireSuitable(codec, context.length > 0);
    const limit = this.limit ?? (codec.endsBy === "header" ? FRAMED_LIMIT : UNFRAMED_LIMIT);
    const expecting = this.resynchronizes ? "all" : this.isFinished ? "none" : "incomplete";
    while (this.pending > 0 && (this.isFinished || this.pending >= this.wanted || this.wantedBy !== codec)) {
      const seen = Math.min(this.pending, limit);
      const r = openReader(this.buffer.subarray(this.start, this.start + seen), expecting);
      this.wanted = r.needed = 0;
      try {
        const value = codec.read(r, ...context);
        this.start += r.at;
        return value;
      } catch (thrown) {
        const error = thrown === EXPECTED ? thrown : placed(thrown, codec);
        const size = seen + r.needed;
        if (r.needed > 0 && size <= limit && !this.isFinished) {
          this.wanted = size;
          this.wantedBy = codec;
        } else if (this.resynchronizes && error instanceof WireError) {
          this.start++;
          this.skippedBytes++;
        } else if (size > limit) {
          throw placed(new WireError(`a message of at least ${size} bytes is over the limit of ${limit}`), codec);
        } else {
          throw error;
        }
      } finally {
        r.close();
      }
    }
    return null;
  }

  /** Each message that has come, as `next` gives them. */
  *messages<T, C extends unknown[]>(type: Streamable<T, C>, ...context: C): Generator<T, void> {
    for (let value; (value = this.next(type, ...context)) !== null; ) yield value;
  }

  private requireSuitable({ label, endsBy }: { label: string; endsBy: string }, hasContext: boolean): void {
    if (endsBy === "nothing") throw new TypeError(`a stream cannot carry ${label}: give the type a frame`);
    if (this.resynchronizes && hasContext) {
      throw new TypeError(`cannot resynchronize on ${label}, since a false start would change its context`);
    }
  }
}
