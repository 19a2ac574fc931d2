import { WireError, addLabel } from "./error.ts";

export const NO_BYTES: Uint8Array = new Uint8Array(0);
const DEFAULT_MAX_DEPTH = 128;
const MOST_LEVELS = 1024;

/** What a reader and a writer have alike. Members with no comment of their own are for generated code. */
export abstract class WireCursor {
  buffer: Uint8Array = NO_BYTES;
  at = 0;
  bit = 0;
  /** Whether a message is under way. */
  isOpen = false;
  /** Where the bytes at hand start in `buffer`. */
  protected start = 0;
  /** Within transformed bytes, the offset that their errors have. */
  protected origin = -1;
  /** Twice the depth that is left, plus one if a type has stated a limit. */
  protected depth = 2 * DEFAULT_MAX_DEPTH;
  protected levels = 0;
  protected states: Map<unknown, unknown> | undefined = undefined;

  /** How far a search may look. */
  protected abstract limit(): number;

  protected beginMessage(): void {
    this.bit = this.levels = 0;
    this.origin = -1;
    this.depth = 2 * DEFAULT_MAX_DEPTH;
    this.states = undefined;
  }

  /** A value that all hooks share for one message, which `make` gives the first time. */
  state<T>(make: () => T): T {
    this.states ??= new Map();
    if (!this.states.has(make)) this.states.set(make, make());
    return this.states.get(make) as T;
  }

  offsetOf(at: number): number {
    return this.origin < 0 ? at - this.start : this.origin;
  }

  fail(name: string, at: number, reason: string, number?: number | bigint): WireError {
    return new WireError(number === undefined ? reason : reason.replace("{}", `${number}`), name, this.offsetOf(at));
  }

  within(error: unknown, label: string, ...indexes: number[]): unknown {
    if (error instanceof WireError) {
      addLabel(error, label, indexes);
      if (error.offset < 0) error.offset = this.offsetOf(this.at);
    }
    return error;
  }

  descend(name: string): void {
    if (this.depth < 2 || this.levels === MOST_LEVELS) throw this.fail(name, this.at, "nested too deep");
    this.depth -= 2;
    this.levels++;
  }

  ascend(): void {
    this.depth += 2;
    this.levels--;
  }

  limitDepth(max: number): number {
    const outer = this.depth;
    if ((outer & 1) === 0 || max < outer >> 1) this.depth = 2 * max + 1;
    return outer;
  }

  restoreDepth(outer: number): void {
    this.depth = outer;
  }

  find(bytes: Uint8Array, unit: number, from: number): number {
    const { buffer } = this;
    const [first, last] = [bytes[0], this.limit() - bytes.length];
    for (let at = from; at <= last; at += unit) {
      if (buffer[at] === first && this.matching(bytes, at) === bytes.length) return at - from;
    }
    return -1;
  }

  matching(bytes: Uint8Array, at: number): number {
    const most = Math.min(bytes.length, this.limit() - at);
    let count = 0;
    while (count < most && this.buffer[at + count] === bytes[count]) count++;
    return count;
  }

  trim(unit: Uint8Array, from: number, to: number): number {
    while (to - unit.length >= from && this.matching(unit, to - unit.length) === unit.length) to -= unit.length;
    return to;
  }

  covered(from: number, to: number, hole: number, holeLength: number): Uint8Array {
    return new Uint8Array(this.buffer.subarray(from, to)).fill(0, hole - from, hole - from + holeLength);
  }
}
