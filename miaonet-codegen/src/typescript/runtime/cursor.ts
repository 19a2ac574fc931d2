import { WireError, within } from "./error.ts";
import { NO_BYTES } from "./values.ts";

const DEFAULT_MAX_DEPTH = 128;
const MOST_LEVELS = 1024;

/** A CRC of up to 64 bits. Its register is kept as two halves, against the end that bytes enter at. */
export class Crc {
  private readonly table = new Int32Array(512);
  private readonly width: number;
  private readonly init: bigint;
  private readonly reflectIn: boolean;
  private readonly reflectOut: boolean;
  private readonly xorOut: bigint;

  constructor(width: number, poly: bigint, init: bigint, reflectIn: boolean, reflectOut: boolean, xorOut: bigint) {
    [this.width, this.reflectIn, this.reflectOut, this.xorOut] = [width, reflectIn, reflectOut, xorOut];
    const aligned = (bits: bigint) => (reflectIn ? this.reflected(bits) : bits << BigInt(64 - width));
    const divisor = aligned(poly);
    this.init = aligned(init);
    for (let byte = 0; byte < 256; byte++) {
      let register = BigInt(byte) << (reflectIn ? 0n : 56n);
      for (let bit = 0; bit < 8; bit++) {
        const carries = ((reflectIn ? register : register >> 63n) & 1n) === 1n;
        register = (reflectIn ? register >> 1n : BigInt.asUintN(64, register << 1n)) ^ (carries ? divisor : 0n);
      }
      this.table[2 * byte] = Number(register >> 32n);
      this.table[2 * byte + 1] = Number(register & 0xffffffffn);
    }
  }

  private reflected(bits: bigint): bigint {
    return BigInt("0b" + [...bits.toString(2).padStart(this.width, "0")].reverse().join(""));
  }

  of(bytes: Uint8Array): bigint {
    const { table, reflectIn } = this;
    let high = Number(this.init >> 32n) | 0;
    let low = Number(this.init & 0xffffffffn) | 0;
    for (let i = 0; i < bytes.length; i++) {
      const entry = 2 * (((reflectIn ? low : high >>> 24) ^ bytes[i]!) & 0xff);
      const nextHigh = (reflectIn ? high >>> 8 : (high << 8) | (low >>> 24)) ^ table[entry]!;
      low = (reflectIn ? (low >>> 8) | (high << 24) : low << 8) ^ table[entry + 1]!;
      high = nextHigh;
    }
    const register = ((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0)) >> BigInt(reflectIn ? 0 : 64 - this.width);
    return (reflectIn === this.reflectOut ? register : this.reflected(register)) ^ this.xorOut;
  }
}

/** What a reader and a writer have alike. Members with no comment of their own are for generated code. */
export abstract class WireCursor {
  buffer: Uint8Array = NO_BYTES;
  at = 0;
  bit = 0;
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
    return new WireError(reason.replace("{}", `${number}`), name, this.offsetOf(at));
  }

  within(error: unknown, label: string, ...indexes: number[]): unknown {
    return within(error, this.offsetOf(this.at), label, ...indexes);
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

  /** Like `covered`, with no copy unless there is a hole. */
  private summed(from: number, to: number, hole: number, holeLength: number): Uint8Array {
    return holeLength === 0 ? this.buffer.subarray(from, to) : this.covered(from, to, hole, holeLength);
  }

  internetSum(from: number, to: number, hole: number, holeLength: number): number {
    const bytes = this.summed(from, to, hole, holeLength);
    let sum = bytes.length % 2 === 1 ? bytes[bytes.length - 1]! << 8 : 0;
    for (let i = 1; i < bytes.length; i += 2) sum += (bytes[i - 1]! << 8) | bytes[i]!;
    return sum === 0 ? 0xffff : 0xffff - (((sum - 1) % 0xffff) + 1);
  }

  addSum(from: number, to: number, hole: number, holeLength: number): number {
    const bytes = this.summed(from, to, hole, holeLength);
    let sum = 0;
    for (let i = 0; i < bytes.length; i++) sum += bytes[i]!;
    return sum;
  }

  xorSum(from: number, to: number, hole: number, holeLength: number): number {
    const bytes = this.summed(from, to, hole, holeLength);
    let sum = 0;
    for (let i = 0; i < bytes.length; i++) sum ^= bytes[i]!;
    return sum;
  }

  crc32(crc: Crc, from: number, to: number, hole: number, holeLength: number): number {
    return Number(crc.of(this.summed(from, to, hole, holeLength))) | 0;
  }

  crc64(crc: Crc, from: number, to: number, hole: number, holeLength: number): bigint {
    return BigInt.asIntN(64, crc.of(this.summed(from, to, hole, holeLength)));
  }

  xor(bytes: Uint8Array, key: Uint8Array, _name: string): Uint8Array {
    const out = new Uint8Array(bytes.length);
    for (let i = 0; i < bytes.length; i++) out[i] = bytes[i]! ^ key[i % key.length]!;
    return out;
  }
}
