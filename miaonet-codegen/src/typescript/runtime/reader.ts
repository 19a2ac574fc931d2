import { NO_BYTES, WireCursor } from "./cursor.ts";
import { WireError } from "./error.ts";
import type { WireType } from "./message.ts";
import { EIGHT_BYTES, F32, F32_BITS } from "./numbers.ts";
import { textOfUtf8 } from "./utf8.ts";

/** The memory that one byte of input may always become. */
const MEMORY_PER_BYTE = 64;
const DEFAULT_MAX_MEMORY = 16 << 20;

/** Up to this many bytes, a loop copies them faster than the platform does. */
const SHORT_COPY = 32;

/** The faults that a reader's caller handles by itself: none, input that ends early, or all. */
export type Expecting = "none" | "incomplete" | "all";

/** What is thrown for such a fault, since making an error is slow. */
export const EXPECTED = new WireError("the input is incomplete or malformed", "", 0);

interface ReaderOuter {
  buffer: Uint8Array;
  at: number;
  bit: number;
  end: number;
  isBounded: boolean;
  origin: number;
  inflated: boolean;
  states: Map<unknown, unknown> | undefined;
}

/** What a hook reads from. Members with no comment of their own are for generated code. */
export class Reader extends WireCursor {
  end = 0;
  needed = 0;
  /** Whether more input could not move `end`. */
  private isBounded = false;
  private expecting: Expecting = "none";
  private inflated = false;
  private allowed = 0;
  private ownView: DataView | undefined = undefined;

  /** How many bytes of the innermost region are left. */
  get left(): number {
    return this.end - this.at;
  }

  /** The offset in the message, or in the transformed bytes at hand. */
  get position(): number {
    return this.at;
  }

  /** Takes the next `length` bytes, as a copy. */
  readBytes(length: number): Uint8Array {
    return this.bytes(this.take(this.checked(length), ""), length);
  }

  /** Takes one byte. */
  readByte(): number {
    return this.buffer[this.take(1, "")]!;
  }

  /** Takes the next `length` bytes, to read numbers from: `r.readView(2).getUint16(0)`. */
  readView(length: number): DataView {
    const at = this.take(this.checked(length), "");
    return new DataView(this.buffer.buffer, this.buffer.byteOffset + at, length);
  }

  /** Takes a LEB128 of up to 64 bits. */
  readVarint(): bigint {
    return this.varintBig(64, true, "");
  }

  /** The bytes that are left in the region, which it does not take. */
  peek(): Uint8Array {
    return this.buffer.subarray(this.at, this.end);
  }

  /** The bytes from `start` to `end`, which come before the position. Each call spends some of the memory limit. */
  earlier(start: number, end: number): Uint8Array {
    if (this.checked(start) > this.checked(end) || end > this.at) {
      throw this.fail("", this.at, "a codec looked at bytes that are not before it");
    }
    this.spend(MEMORY_PER_BYTE + end - start, DEFAULT_MAX_MEMORY, "");
    return this.buffer.subarray(start, end);
  }

  /** Takes a generated type: `r.read(Point)`. */
  read<T, C extends unknown[]>(type: WireType<T, C>, ...context: C): T {
    this.descend("");
    const value = type.codec.read(this, ...context);
    this.ascend();
    return value;
  }

  /** Reads a generated type from all of `bytes`, such as decrypted ones, within the limits of this message. */
  readFrom<T, C extends unknown[]>(bytes: Uint8Array, type: WireType<T, C>, ...context: C): T {
    this.spend(bytes.length, DEFAULT_MAX_MEMORY, "");
    const outer = this.enter(bytes, false, this.at);
    const value = this.read(type, ...context);
    this.checkEmpty("");
    this.leave(outer);
    return value;
  }

  private checked(size: number): number {
    if (size >>> 0 !== size) throw this.fail("", this.at, "{} gives no valid length", size);
    return size;
  }

  open(bytes: Uint8Array, expecting: Expecting): this {
    this.beginMessage();
    this.isOpen = true;
    this.buffer = bytes;
    this.at = 0;
    this.end = bytes.length;
    this.allowed = MEMORY_PER_BYTE * bytes.length;
    this.isBounded = this.inflated = false;
    this.expecting = expecting;
    return this;
  }

  /** Lets go of the input. */
  close(): void {
    this.isOpen = false;
    this.buffer = NO_BYTES;
    this.ownView = undefined;
  }

  override fail(name: string, at: number, reason: string, number?: number | bigint): WireError {
    return this.expecting === "all" ? EXPECTED : super.fail(name, at, reason, number);
  }

  override within(error: unknown, label: string, ...indexes: number[]): unknown {
    return error === EXPECTED ? error : super.within(error, label, ...indexes);
  }

  protected limit(): number {
    return this.end;
  }

  view(): DataView {
    return (this.ownView ??= new DataView(this.buffer.buffer, this.buffer.byteOffset, this.buffer.length));
  }

  private short(length: number, name: string): WireError {
    if (this.isBounded) return this.fail(name, this.at, "the value runs past the length declared for it");
    const needed = (this.needed = length - this.left);
    if (this.expecting !== "none") return EXPECTED;
    const reason = `the input ends at least ${needed} ${needed === 1 ? "byte" : "bytes"} early`;
    return new WireError(reason, name, this.offsetOf(this.at), needed);
  }

  need(length: number, name: string): void {
    if (length > this.end - this.at) throw this.short(length, name);
  }

  take(length: number, name: string): number {
    const { at } = this;
    if (length > this.end - at) throw this.short(length, name);
    this.at = at + length;
    return at;
  }

  takeRun(length: number, parts: string): number {
    const { at } = this;
    if (length > this.end - at) this.takeEach(parts);
    this.at = at + length;
    return at;
  }

  private takeEach(parts: string): void {
    for (const part of parts.split(",")) {
      const space = part.lastIndexOf(" ");
      this.take(Number(part.slice(space)), part.slice(0, space));
    }
  }

  takeItems(count: number, size: number, name: string): number {
    const { at } = this;
    if (count * size > this.end - at) {
      const whole = Math.floor(this.left / size);
      this.at += whole * size;
      throw this.short((count - whole) * size, `${name}[${whole}]`);
    }
    this.at = at + count * size;
    return at;
  }

  seek(at: number, bit: number): void {
    this.at = at;
    this.bit = bit;
  }

  confine(length: number, bounds: boolean, name: string): number {
    this.need(length, name);
    // The sign carries `isBounded`, so that a region allocates nothing.
    const outer = this.isBounded ? ~this.end : this.end;
    this.end = this.at + length;
    this.isBounded ||= bounds;
    return outer;
  }

  release(outer: number, name: string): void {
    this.checkEmpty(name);
    this.isBounded = outer < 0;
    this.end = outer < 0 ? ~outer : outer;
  }

  checkEmpty(name: string): void {
    if (this.at !== this.end) throw this.leftOver(name);
  }

  private leftOver(name: string): WireError {
    return this.fail(name, this.at, this.left === 1 ? "1 byte is left over" : `${this.left} bytes are left over`);
  }

  enter(bytes: Uint8Array, isInflated: boolean, blamed: number): ReaderOuter {
    const { buffer, at, bit, end, isBounded, origin, inflated, states } = this;
    this.leave({
      buffer: bytes,
      at: 0,
      bit: 0,
      end: bytes.length,
      isBounded: true,
      origin: this.offsetOf(blamed),
      inflated: inflated || isInflated,
      states: undefined,
    });
    return { buffer, at, bit, end, isBounded, origin, inflated, states };
  }

  leave(outer: ReaderOuter): void {
    this.buffer = outer.buffer;
    this.at = outer.at;
    this.bit = outer.bit;
    this.end = outer.end;
    this.isBounded = outer.isBounded;
    this.origin = outer.origin;
    this.inflated = outer.inflated;
    this.states = outer.states;
    this.ownView = undefined;
  }

  allowance(max: number): number {
    return Math.min(Math.max(max + this.allowed, 0), 0x7fffffff);
  }

  spend(size: number, max: number, name: string): void {
    this.allowed -= size;
    if (max + this.allowed < 0) throw this.fail(name, this.at, "the message takes more than its max_memory of {}", max);
  }

  isInflated(): boolean {
    return this.inflated;
  }

  u8(at: number): number {
    return this.buffer[at]!;
  }

  i8(at: number): number {
    return (this.buffer[at]! << 24) >> 24;
  }

  u16le(at: number): number {
    return this.buffer[at]! | (this.buffer[at + 1]! << 8);
  }

  u16be(at: number): number {
    return (this.buffer[at]! << 8) | this.buffer[at + 1]!;
  }

  i32le(at: number): number {
    const { buffer } = this;
    return buffer[at]! | (buffer[at + 1]! << 8) | (buffer[at + 2]! << 16) | (buffer[at + 3]! << 24);
  }

  i32be(at: number): number {
    const { buffer } = this;
    return (buffer[at]! << 24) | (buffer[at + 1]! << 16) | (buffer[at + 2]! << 8) | buffer[at + 3]!;
  }

  i16le(at: number): number {
    return (this.u16le(at) << 16) >> 16;
  }

  i16be(at: number): number {
    return (this.u16be(at) << 16) >> 16;
  }

  u32le(at: number): number {
    return this.i32le(at) >>> 0;
  }

  u32be(at: number): number {
    return this.i32be(at) >>> 0;
  }

  // These two call nothing, since a float is boxed wherever the engine runs out of room to inline.
  f32le(at: number): number {
    const { buffer } = this;
    F32_BITS[0] = buffer[at]! | (buffer[at + 1]! << 8) | (buffer[at + 2]! << 16) | (buffer[at + 3]! << 24);
    return F32[0]!;
  }

  f32be(at: number): number {
    const { buffer } = this;
    F32_BITS[0] = (buffer[at]! << 24) | (buffer[at + 1]! << 16) | (buffer[at + 2]! << 8) | buffer[at + 3]!;
    return F32[0]!;
  }

  eightBytes(at: number): DataView {
    EIGHT_BYTES.setInt32(0, this.i32le(at), true);
    EIGHT_BYTES.setInt32(4, this.i32le(at + 4), true);
    return EIGHT_BYTES;
  }

  bytes(at: number, length: number): Uint8Array {
    // The `slice` of Node's `Buffer` would not copy.
    if (length > SHORT_COPY) return new Uint8Array(this.buffer.subarray(at, at + length));
    const copy = new Uint8Array(length);
    for (let i = 0; i < length; i++) copy[i] = this.buffer[at + i]!;
    return copy;
  }

  bits(width: number, isBig: boolean, name: string): number {
    const { at, bit } = this;
    const word = at + 4 > this.end ? this.lastWord(width, isBig, name) : isBig ? this.i32be(at) : this.i32le(at);
    this.at = at + ((bit + width) >> 3);
    this.bit = (bit + width) & 7;
    return (word >>> (isBig ? 32 - bit - width : bit)) & ((1 << width) - 1);
  }

  /** The bytes that hold the next `width` bits, with zeros in place of the rest of four. */
  private lastWord(width: number, isBig: boolean, name: string): number {
    const length = (this.bit + width + 7) >> 3;
    this.need(length, name);
    let word = 0;
    for (let i = 0; i < length; i++) word |= this.buffer[this.at + i]! << (isBig ? 24 - 8 * i : 8 * i);
    return word;
  }

  unaligned(length: number, isBig: boolean, name: string): Uint8Array {
    this.need(length + (this.bit === 0 ? 0 : 1), name);
    const bytes = new Uint8Array(length);
    for (let i = 0; i < length; i++) bytes[i] = this.bits(8, isBig, name);
    return bytes;
  }

  /** The next byte of a varint that has `room` more bits. */
  private group(room: number, isBig: boolean, name: string): number {
    const byte = this.bit === 0 ? this.buffer[this.take(1, name)]! : this.bits(8, isBig, name);
    if (room <= 7 && byte >> room !== 0) throw this.fail(name, this.at - 1, "the varint overflows its type");
    return byte;
  }

  varint32(width: number, isBig: boolean, name: string): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.group(width - shift, isBig, name);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  varint64(width: number, isBig: boolean, name: string): bigint {
    return BigInt.asIntN(64, this.varintBig(width, isBig, name));
  }

  varintBig(width: number, isBig: boolean, name: string): bigint {
    // Seven groups fit a double, which spares most values any arithmetic on bigints.
    let value = 0n;
    for (let done = 0; ; done += 49) {
      let part = 0;
      for (let shift = 0, factor = 1; shift < 49; shift += 7, factor *= 128) {
        const byte = this.group(width - done - shift, isBig, name);
        part += (byte & 0x7f) * factor;
        if (byte < 0x80) return done === 0 ? BigInt(part) : value | (BigInt(part) << BigInt(done));
      }
      value |= BigInt(part) << BigInt(done);
    }
  }

  utf8(at: number, length: number, name: string): string {
    const text = textOfUtf8(this.buffer, at, length);
    if (text === undefined) throw this.fail(name, at, "invalid UTF-8");
    return text;
  }
}
