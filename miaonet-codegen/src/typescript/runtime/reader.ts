import { WireCursor } from "./cursor.ts";
import { WireError, placed } from "./error.ts";
import { LONE_SURROGATE, textOfMutf8, textOfUnits, textOfUtf8 } from "./text.ts";
import { F32, F32_BITS, NO_BYTES } from "./values.ts";

/** The memory that one byte of input may always become. */
const MEMORY_PER_BYTE = 64;
const DEFAULT_MAX_MEMORY = 16 << 20;

/** What a stream throws in place of an error that nobody would see, since making one is slow. */
const INCOMPLETE = new WireError("the input ends early", "", 0, 1);

type ReaderOuter = [Uint8Array, number, number, number, boolean, number, number, boolean, Map<unknown, unknown> | undefined];

/** What a hook reads from. Members with no comment of their own are for generated code. */
export class Reader extends WireCursor {
  end = 0;
  /** After a prefix was incomplete, how many more bytes it needs at least. */
  needed = 0;
  isOpen = false;
  private isBounded = false;
  private isStream = false;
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
    return new DataView(this.readBytes(length).buffer);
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
    if (this.checked(start) > end || end > this.at) throw this.fail("", this.at, "a codec looked at bytes that are not before it");
    this.spend(MEMORY_PER_BYTE + end - start, DEFAULT_MAX_MEMORY, "");
    return this.buffer.subarray(start, end);
  }

  /** Takes a generated type: `r.read(Point)`. */
  read<T, C extends unknown[]>(type: { read(r: Reader, ...context: C): T }, ...context: C): T {
    this.descend("");
    const value = type.read(this, ...context);
    this.ascend();
    return value;
  }

  /** Reads a generated type from all of `bytes`, such as decrypted ones, within the limits of this message. */
  readFrom<T, C extends unknown[]>(bytes: Uint8Array, type: { read(r: Reader, ...context: C): T }, ...context: C): T {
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

  open(bytes: Uint8Array, isStream: boolean): this {
    this.beginMessage();
    this.isOpen = true;
    this.buffer = bytes;
    this.at = 0;
    this.end = bytes.length;
    this.allowed = MEMORY_PER_BYTE * bytes.length;
    this.isBounded = this.inflated = false;
    this.isStream = isStream;
    return this;
  }

  /** Lets go of the input. */
  close(): void {
    this.isOpen = false;
    this.buffer = NO_BYTES;
    this.ownView = undefined;
  }

  override within(error: unknown, label: string, ...indexes: number[]): unknown {
    return error === INCOMPLETE ? error : super.within(error, label, ...indexes);
  }

  /** What a stream makes of `error`: null if more bytes might do. */
  prefixError(error: unknown, label: string, isRegistry: boolean): null {
    if (error !== INCOMPLETE) throw placed(error, label, isRegistry);
    return null;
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
    if (this.isStream) return INCOMPLETE;
    return new WireError(`the input ends at least ${needed} ${needed === 1 ? "byte" : "bytes"} early`, name, this.offsetOf(this.at), needed);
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
    for (const part of parts.split(",")) this.take(+part.slice(part.lastIndexOf(" ")), part.slice(0, part.lastIndexOf(" ")));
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
    if (this.at !== this.end) throw this.fail(name, this.at, this.left === 1 ? "1 byte is left over" : "{} bytes are left over", this.left);
  }

  enter(bytes: Uint8Array, isInflated: boolean, at: number): ReaderOuter {
    const outer: ReaderOuter = [this.buffer, this.at, this.bit, this.end, this.isBounded, this.origin, this.start, this.inflated, this.states];
    this.origin = this.offsetOf(at);
    [this.buffer, this.at, this.bit, this.end, this.isBounded] = [bytes, 0, 0, bytes.length, true];
    this.inflated ||= isInflated;
    this.states = this.ownView = undefined;
    return outer;
  }

  leave(outer: ReaderOuter): void {
    [this.buffer, this.at, this.bit, this.end, this.isBounded, this.origin, this.start, this.inflated, this.states] = outer;
    this.ownView = undefined;
  }

  allowance(max: number): number {
    return Math.min(Math.max(max + this.allowed, 0), 0x7fffffff);
  }

  spend(size: number, max: number, name: string): void {
    this.allowed -= size;
    if (max + this.allowed < 0) throw this.fail(name, this.at, "the message takes more memory than the max_memory of {} allows", max);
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

  f32le(at: number): number {
    F32_BITS[0] = this.i32le(at);
    return F32[0]!;
  }

  f32be(at: number): number {
    F32_BITS[0] = this.i32be(at);
    return F32[0]!;
  }

  bytes(at: number, length: number): Uint8Array {
    // The `slice` of Node's `Buffer` would not copy.
    return new Uint8Array(this.buffer.subarray(at, at + length));
  }

  bits(width: number, isBig: boolean, name: string): number {
    const { buffer, at, bit } = this;
    const length = (bit + width + 7) >> 3;
    if (length > this.end - at) throw this.short(length, name);
    let word = 0;
    for (let i = 0; i < length; i++) word = isBig ? (word << 8) | buffer[at + i]! : word | (buffer[at + i]! << (8 * i));
    this.at = at + ((bit + width) >> 3);
    this.bit = (bit + width) & 7;
    return (word >>> (isBig ? 8 * length - bit - width : bit)) & ((1 << width) - 1);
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

  private valid(text: string | undefined, encoding: string, at: number, name: string): string {
    if (text === undefined || LONE_SURROGATE.test(text)) throw this.fail(name, at, "invalid " + encoding);
    return text;
  }

  utf8(at: number, length: number, name: string): string {
    return textOfUtf8(this.buffer, at, length) ?? this.valid(undefined, "UTF-8", at, name);
  }

  ascii(at: number, length: number, name: string): string {
    const text = textOfUtf8(this.buffer, at, length);
    return text?.length === length ? text : this.valid(undefined, "ASCII", at, name);
  }

  latin1(at: number, length: number, _name: string): string {
    return textOfUnits(this.buffer.subarray(at, at + length));
  }

  mutf8(at: number, length: number, name: string): string {
    const text = textOfUtf8(this.buffer, at, length);
    if (text?.length === length && !text.includes("\0")) return text;
    return this.valid(textOfMutf8(this.buffer, at, at + length), "modified UTF-8", at, name);
  }

  private utf16(at: number, length: number, isBig: boolean, name: string): string {
    const units = new Uint16Array(length >> 1);
    for (let i = 0; i < units.length; i++) units[i] = isBig ? this.u16be(at + 2 * i) : this.u16le(at + 2 * i);
    return this.valid(length % 2 === 0 ? textOfUnits(units) : undefined, "UTF-16", at, name);
  }

  utf16le(at: number, length: number, name: string): string {
    return this.utf16(at, length, false, name);
  }

  utf16be(at: number, length: number, name: string): string {
    return this.utf16(at, length, true, name);
  }

  cobs(stored: Uint8Array, name: string): Uint8Array {
    const plain = new Uint8Array(stored.length);
    let [at, length] = [0, 0];
    if (stored.length === 0 || stored.includes(0)) throw this.fail(name, this.at, "invalid COBS");
    while (at < stored.length) {
      const code = stored[at++]!;
      if (at + code - 1 > stored.length) throw this.fail(name, this.at, "invalid COBS");
      for (let i = 1; i < code; i++) plain[length++] = stored[at++]!;
      if (code < 0xff && at < stored.length) length++;
    }
    return plain.subarray(0, length);
  }

  slip(stored: Uint8Array, name: string): Uint8Array {
    const plain = new Uint8Array(stored.length);
    let length = 0;
    for (let at = 0; at < stored.length; at++) {
      const byte = stored[at]!;
      const escaped = byte === 0xdb ? stored[++at] : 0xdc;
      if (byte === 0xc0 || (escaped !== 0xdc && escaped !== 0xdd)) throw this.fail(name, this.at, "invalid SLIP");
      plain[length++] = byte === 0xdb && escaped === 0xdc ? 0xc0 : byte;
    }
    return plain.subarray(0, length);
  }

  trimZeros(stored: Uint8Array, zeros: number, name: string): Uint8Array {
    if (stored.length === 0) throw this.fail(name, this.at, "invalid trimmed data, which keeps a byte");
    const plain = new Uint8Array(stored.length + zeros);
    plain.set(stored);
    return plain;
  }
}
