import { WireCursor } from "./cursor.ts";
import type { WireType } from "./message.ts";
import { LONE_SURROGATE, SHORT_TEXT, UTF8_ENCODER } from "./utf8.ts";

interface WriterOuter {
  bit: number;
  start: number;
  origin: number;
  positioned: number;
  states: Map<unknown, unknown> | undefined;
}

/** Collects messages, and is what a hook writes to. Members with no comment of their own are for generated code. */
export class Writer extends WireCursor {
  view: DataView;
  /** Where the region must end, or -1. */
  private sealed = -1;
  /** Where a terminator ends that is dropped if nothing follows it, and how long it is. */
  private terminatorEnd = 0;
  private terminatorLength = 0;
  /** Those three, for each region further out. */
  private readonly outerRegions: number[] = [];
  /** The latest position that a hook asked for, or -1. */
  private positioned = -1;

  /** It starts with room for `capacity` bytes, and grows. */
  constructor(capacity = 256) {
    super();
    this.buffer = new Uint8Array(capacity);
    this.view = new DataView(this.buffer.buffer);
  }

  /** All that has been written. It is a view, which the next write or `reset` may change. */
  bytes(): Uint8Array<ArrayBuffer> {
    return this.buffer.subarray(0, this.at) as Uint8Array<ArrayBuffer>;
  }

  /** How many bytes have been written. */
  get length(): number {
    return this.at;
  }

  /** Forgets what has been written, and keeps the room. */
  reset(): void {
    this.at = 0;
  }

  /** The offset in the message, or in the transformed bytes at hand. No prefix before it may then grow. */
  get position(): number {
    this.positioned = this.at;
    return this.at - this.start;
  }

  /** Adds one byte. */
  writeByte(byte: number): void {
    if ((byte & 0xff) !== byte) throw this.fail("", this.at, "{} does not fit a byte", byte);
    const at = this.take(1);
    this.buffer[at] = byte;
  }

  /** Adds `bytes`. */
  writeBytes(bytes: ArrayLike<number>): void {
    const at = this.take(bytes.length);
    this.buffer.set(bytes, at);
  }

  /** Adds `length` zeros, to put numbers in at once: `w.writeView(2).setUint16(0, 7)`. */
  writeView(length: number): DataView {
    const at = this.take(length);
    return new DataView(this.buffer.fill(0, at, at + length).buffer, at, length);
  }

  /** Adds a LEB128 of up to 64 bits. */
  writeVarint(value: bigint): void {
    if (BigInt.asUintN(64, value) !== value) throw this.fail("", this.at, "{} does not fit its integer", value);
    this.varintBig(value, true);
  }

  /** Adds a generated type: `w.write(Point, point)`. */
  write<T, C extends unknown[]>(type: WireType<T, C>, value: T, ...context: C): void {
    this.descend("");
    type.codec.write(this, value, ...context);
    this.ascend();
  }

  /** The bytes of a generated type, say to encrypt them, within the limits of this message. */
  bytesOf<T, C extends unknown[]>(type: WireType<T, C>, value: T, ...context: C): Uint8Array {
    const outer = this.enter();
    this.write(type, value, ...context);
    return this.leave(outer, "");
  }

  open(): number {
    if (this.isOpen) throw new TypeError("within a hook, call `w.write(Type, value)` and not `Type.encode(value, w)`");
    this.isOpen = true;
    return (this.start = this.at);
  }

  close(): void {
    if (this.sealed >= 0 || this.terminatorLength > 0) this.checkRegion("");
    this.sealed = this.positioned = -1;
    this.terminatorLength = 0;
    this.states = undefined;
    this.isOpen = false;
  }

  abandon(start: number): void {
    this.beginMessage();
    this.at = start;
    this.sealed = -1;
    this.terminatorLength = this.outerRegions.length = 0;
    this.close();
  }

  protected limit(): number {
    return this.at;
  }

  private grow(length: number): void {
    const buffer = new Uint8Array(Math.max(length, 2 * this.buffer.length));
    buffer.set(this.buffer);
    this.buffer = buffer;
    this.view = new DataView(buffer.buffer);
  }

  take(length: number): number {
    const { at } = this;
    if (at + length > this.buffer.length) this.grow(at + length);
    this.at = at + length;
    return at;
  }

  repeat(bytes: Uint8Array, times: number): void {
    const at = this.take(bytes.length * times);
    for (let i = at; i < this.at; i++) this.buffer[i] = bytes[(i - at) % bytes.length]!;
  }

  bits(bits: number, width: number, isBig: boolean): void {
    const { at, bit } = this;
    if (at + 4 > this.buffer.length) this.grow(at + 4);
    const kept = bit === 0 ? 0 : this.buffer[at]!;
    this.view.setInt32(at, isBig ? (kept << 24) | (bits << (32 - bit - width)) : kept | (bits << bit), !isBig);
    this.at = at + ((bit + width) >> 3);
    this.bit = (bit + width) & 7;
  }

  fillBits(at: number, skip: number, bits: number, width: number, isBig: boolean): void {
    const [first, bit] = [at + (skip >> 3), skip & 7];
    const word = isBig ? bits << (32 - bit - width) : bits << bit;
    for (let i = 0; 8 * i < bit + width; i++) this.buffer[first + i]! |= word >>> (isBig ? 24 - 8 * i : 8 * i);
  }

  unaligned(bytes: Uint8Array, isBig: boolean): void {
    for (const byte of bytes) this.bits(byte, 8, isBig);
  }

  varint32(bits: number, isBig: boolean): void {
    for (; bits >>> 7 !== 0; bits >>>= 7) this.group((bits & 0x7f) | 0x80, isBig);
    this.group(bits, isBig);
  }

  /** Adds a byte of a varint. */
  private group(byte: number, isBig: boolean): void {
    if (this.bit === 0 && this.at < this.buffer.length) this.buffer[this.at++] = byte;
    else this.bits(byte, 8, isBig);
  }

  varint64(bits: bigint, isBig: boolean): void {
    this.varintBig(BigInt.asUintN(64, bits), isBig);
  }

  varintBig(bits: bigint, isBig: boolean): void {
    for (; bits > 0xfffffffn; bits >>= 28n) {
      const low = Number(bits & 0xfffffffn);
      for (let shift = 0; shift < 28; shift += 7) this.group(((low >> shift) & 0x7f) | 0x80, isBig);
    }
    this.varint32(Number(bits), isBig);
  }

  fillVarint(at: number, bits: number, name: string): number {
    const growth = ((31 - Math.clz32(bits | 1)) / 7) | 0;
    if (growth > 0) this.widen(at, growth, name);
    for (let i = 0; i <= growth; i++, bits >>>= 7) this.buffer[at + i] = i < growth ? bits | 0x80 : bits;
    return growth;
  }

  fill(at: number, bytes: Uint8Array, name: string): number {
    this.widen(at, bytes.length - 1, name);
    this.buffer.set(bytes, at);
    return bytes.length - 1;
  }

  fillUnaligned(at: number, skip: number, bytes: Uint8Array, isBig: boolean, name: string): number {
    this.widen(at, bytes.length - 1, name);
    this.buffer.fill(0, at + 1, at + bytes.length);
    for (const [i, byte] of bytes.entries()) this.fillBits(at + i, skip, byte, 8, isBig);
    return bytes.length - 1;
  }

  private widen(at: number, growth: number, name: string): void {
    if (growth !== 0 && at < this.positioned) {
      throw this.fail(name, at, "a codec took its position, and then a prefix before it grew: give that a fixed width");
    }
    const partial = this.bit === 0 ? 0 : 1;
    const end = this.take(growth + partial) + partial;
    this.buffer.copyWithin(at + 1 + growth, at + 1, end);
    this.at -= partial;
    if (this.sealed > at) this.sealed += growth;
    if (this.terminatorEnd > at) this.terminatorEnd += growth;
  }

  openRegion(): void {
    this.outerRegions.push(this.sealed, this.terminatorEnd, this.terminatorLength);
    this.sealed = -1;
    this.terminatorLength = 0;
  }

  closeRegion(name: string): void {
    this.checkRegion(name);
    this.terminatorLength = this.outerRegions.pop()!;
    this.terminatorEnd = this.outerRegions.pop()!;
    this.sealed = this.outerRegions.pop()!;
  }

  private checkRegion(name: string): void {
    this.dropTerminator(name);
    this.seal(0, name);
  }

  seal(spare: number, name: string): void {
    if (this.sealed >= 0 && this.sealed !== this.at + spare) {
      throw this.fail(name, Math.min(this.sealed, this.at), "bytes follow a field that runs to the end");
    }
    this.sealed = this.at + spare;
  }

  unlessLast(length: number): void {
    this.terminatorLength = length + (this.terminatorEnd + length === this.at ? this.terminatorLength : 0);
    this.terminatorEnd = this.at;
  }

  droppable(): number {
    return this.terminatorEnd === this.at ? this.terminatorLength : 0;
  }

  dropTerminator(name: string): void {
    if (this.droppable() === 0) return;
    this.seal(0, name);
    this.sealed = this.at -= this.terminatorLength;
    this.terminatorLength = 0;
  }

  enter(): WriterOuter {
    const { bit, start, origin, positioned, states } = this;
    const blamed = this.offsetOf(this.at);
    // A byte that is partly written must survive.
    this.take(bit === 0 ? 0 : 1);
    this.resume({ bit: 0, start: this.at, origin: blamed, positioned: -1, states: undefined });
    this.openRegion();
    return { bit, start, origin, positioned, states };
  }

  leave(outer: WriterOuter, name: string): Uint8Array {
    this.closeRegion(name);
    const bytes = this.buffer.slice(this.start, this.at);
    this.at = this.start - (outer.bit === 0 ? 0 : 1);
    this.resume(outer);
    return bytes;
  }

  private resume(state: WriterOuter): void {
    this.bit = state.bit;
    this.start = state.start;
    this.origin = state.origin;
    this.positioned = state.positioned;
    this.states = state.states;
  }

  refuseText(text: string, outside: RegExp, encoding: string, name: string): void {
    if (outside.test(text)) throw this.fail(name, this.at, `${encoding} cannot hold a character of the text`);
  }

  utf8(text: string, name: string): void {
    const { length } = text;
    let { at } = this;
    if (at + 3 * length > this.buffer.length) this.grow(at + 3 * length);
    if (length > SHORT_TEXT) return this.longUtf8(text, name);
    const { buffer } = this;
    for (let i = 0; i < length; i++) {
      const unit = text.charCodeAt(i);
      if (unit < 0x80) {
        buffer[at++] = unit;
        continue;
      } else if (unit < 0x800) {
        buffer[at++] = 0xc0 | (unit >> 6);
      } else if ((unit & 0xf800) === 0xd800) {
        return this.longUtf8(text, name);
      } else {
        buffer[at++] = 0xe0 | (unit >> 12);
        buffer[at++] = 0x80 | ((unit >> 6) & 63);
      }
      buffer[at++] = 0x80 | (unit & 63);
    }
    this.at = at;
  }

  private longUtf8(text: string, name: string): void {
    const { written } = UTF8_ENCODER.encodeInto(text, this.buffer.subarray(this.at));
    if (written !== text.length) this.refuseText(text, LONE_SURROGATE, "UTF-8", name);
    this.at += written;
  }
}
