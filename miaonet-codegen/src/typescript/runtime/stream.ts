import { WireError } from "./error.ts";
import { type WirePrefix, lastNeeded } from "./message.ts";

/** What a `Deframer` needs of a generated type. */
export interface WireStreamed<T, C extends unknown[]> {
  readonly isFramed: boolean;
  decodePrefix(bytes: Uint8Array, ...context: C): WirePrefix<T> | null;
}

/** Splits a stream into messages, however its bytes arrive. After it throws, the stream cannot be trusted. */
export class Deframer<T, C extends unknown[] = []> {
  private readonly type: WireStreamed<T, C>;
  private readonly context: C;
  private buffer = new Uint8Array(0);
  private start = 0;
  private end = 0;
  /** How many bytes must be held before it is worth trying again. */
  private wanted = 1;
  /** The most bytes that one message may have: 1 MiB, or 64 KiB if its type is not framed. */
  limit: number;

  constructor(type: WireStreamed<T, C>, ...context: C) {
    this.type = type;
    this.context = context;
    this.limit = type.isFramed ? 1 << 20 : 1 << 16;
  }

  /** How many bytes are held that no message has taken. */
  get pending(): number {
    return this.end - this.start;
  }

  /** Adds the next bytes of the stream. */
  push(bytes: Uint8Array): void {
    if (this.end + bytes.length > this.buffer.length) {
      const buffer = new Uint8Array(2 * (this.pending + bytes.length));
      buffer.set(this.buffer.subarray(this.start, this.end));
      [this.buffer, this.start, this.end] = [buffer, 0, this.pending];
    }
    this.buffer.set(bytes, this.end);
    this.end += bytes.length;
  }

  /** Gives each message that is whole. */
  *[Symbol.iterator](): Generator<T, void> {
    while (this.pending >= this.wanted) {
      const held = Math.min(this.pending, this.limit);
      const prefix = this.type.decodePrefix(this.buffer.subarray(this.start, this.start + held), ...this.context);
      this.wanted = prefix === null ? held + lastNeeded : 1;
      if (this.wanted > this.limit) {
        this.wanted = 1;
        throw new WireError(`the message is longer than the limit of ${this.limit} bytes`, "", 0);
      }
      if (prefix === null) return;
      if (prefix.used === 0) throw new WireError("a message that takes no bytes cannot be on a stream", "", 0);
      this.start += prefix.used;
      yield prefix.value;
    }
  }
}
