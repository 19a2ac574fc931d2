import { WireError } from "./error.ts";

const LONGEST_CODE = 15;
const QUICK_BITS = 9;
const END_OF_BLOCK = 256;
const MOST_LITERALS = 286;
const MOST_DISTANCES = 30;
const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

export function requireSound(isSound: boolean): void {
  if (!isSound) throw new WireError("the compressed data is malformed or cut short");
}

/** A canonical prefix code. */
class Huffman {
  /** For each value of the next few bits, what `find` gives, or 0. */
  private readonly quick = new Uint16Array(1 << QUICK_BITS);
  private readonly counts = new Uint16Array(LONGEST_CODE + 1);
  private readonly sorted = new Uint16Array(288);

  /** Takes each symbol's length. Only a code of one bit or none may be sparse. */
  build(lengths: number[], mayBeSparse: boolean): this {
    const counts = this.counts.fill(0);
    const quick = this.quick.fill(0);
    for (const length of lengths) counts[length]!++;
    const [nextCode, nextPlace] = [[0], [0]];
    let [code, used] = [0, 0];
    for (let length = 1; length <= LONGEST_CODE; length++) {
      nextCode.push((code <<= 1));
      nextPlace.push(used);
      code += counts[length]!;
      used += counts[length]!;
    }
    requireSound(code === 1 << LONGEST_CODE || (mayBeSparse && used <= 1 && used === counts[1]));
    lengths.forEach((length, symbol) => {
      if (length > 0) this.sorted[nextPlace[length]!++] = symbol;
      if (length === 0 || length > QUICK_BITS) return;
      const own = nextCode[length]!++;
      let reversed = 0;
      for (let i = 0; i < length; i++) reversed = (reversed << 1) | ((own >> i) & 1);
      for (; reversed < quick.length; reversed += 1 << length) quick[reversed] = (symbol << 4) | length;
    });
    return this;
  }

  /** The symbol that `bits` start with, above four bits of its length; or 0 if they start with none. */
  find(bits: number): number {
    const quick = this.quick[bits & ((1 << QUICK_BITS) - 1)]!;
    if (quick !== 0) return quick;
    // `rank` is the code so far, less the first code of its length.
    for (let length = 1, rank = 0, shorter = 0; length <= LONGEST_CODE; length++, bits >>= 1) {
      const count = this.counts[length]!;
      rank = (rank << 1) | (bits & 1);
      if (rank < count) return (this.sorted[shorter + rank]! << 4) | length;
      rank -= count;
      shorter += count;
    }
    return 0;
  }
}

const fixedLength = (_: unknown, symbol: number) => (symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8);
const FIXED_LITERALS = new Huffman().build(Array.from({ length: 288 }, fixedLength), false);
const FIXED_DISTANCES = new Huffman().build(new Array<number>(32).fill(5), false);
// Inflating calls no hook, so all of it can share these.
const GIVEN_LITERALS = new Huffman();
const GIVEN_DISTANCES = new Huffman();

/** Undoes RFC 1951. fflate will not do: it accepts some malformed data, and does not say where a stream ends. */
export class Inflater {
  readonly input: Uint8Array;
  at = 0;
  output: Uint8Array;
  length = 0;
  private bit = 0;
  private readonly limit: number;

  constructor(input: Uint8Array, limit: number) {
    this.input = input;
    this.limit = limit;
    this.output = new Uint8Array(Math.min(4 * input.length, limit));
  }

  /** Takes up to 16 bits, the lowest first. */
  bits(count: number): number {
    const bits = this.peek() & ((1 << count) - 1);
    this.skip(count);
    return bits;
  }

  skip(count: number): void {
    this.at += (this.bit + count) >> 3;
    this.bit = (this.bit + count) & 7;
    requireSound(this.at + (this.bit === 0 ? 0 : 1) <= this.input.length);
  }

  /** Adds one stream to the output, and goes on to the next whole byte. */
  takeBlocks(): void {
    const start = this.length;
    for (let isLast = false; !isLast; ) {
      isLast = this.bits(1) === 1;
      const kind = this.bits(2);
      requireSound(kind < 3);
      if (kind === 0) this.takeStored();
      else if (kind === 1) this.takeCoded(FIXED_LITERALS, FIXED_DISTANCES, start);
      else this.takeWithCodes(start);
    }
    this.skip(-this.bit & 7);
  }

  private takeStored(): void {
    this.skip(-this.bit & 7);
    const count = this.bits(16);
    requireSound((count ^ this.bits(16)) === 0xffff);
    this.skip(8 * count);
    this.reserve(count);
    this.output.set(this.input.subarray(this.at - count, this.at), this.length);
    this.length += count;
  }

  private takeWithCodes(start: number): void {
    const literals = this.bits(5) + 257;
    const total = literals + this.bits(5) + 1;
    requireSound(literals <= MOST_LITERALS && total - literals <= MOST_DISTANCES);
    // The lengths are in a code of their own.
    const ownLengths = LENGTH_ORDER.map(() => 0);
    for (const symbol of LENGTH_ORDER.slice(0, this.bits(4) + 4)) ownLengths[symbol] = this.bits(3);
    const code = GIVEN_DISTANCES.build(ownLengths, false);
    const lengths: number[] = [];
    while (lengths.length < total) {
      const symbol = this.symbol(code);
      let times = symbol < 16 ? 1 : symbol === 16 ? 3 + this.bits(2) : symbol === 17 ? 3 + this.bits(3) : 11 + this.bits(7);
      requireSound(lengths.length + times <= total && (symbol !== 16 || lengths.length > 0));
      const length = symbol < 16 ? symbol : symbol === 16 ? lengths[lengths.length - 1]! : 0;
      while (times-- > 0) lengths.push(length);
    }
    GIVEN_LITERALS.build(lengths.slice(0, literals), true);
    this.takeCoded(GIVEN_LITERALS, GIVEN_DISTANCES.build(lengths.slice(literals), true), start);
  }

  private takeCoded(literals: Huffman, distances: Huffman, start: number): void {
    for (let symbol; (symbol = this.symbol(literals)) !== END_OF_BLOCK; ) {
      if (symbol < END_OF_BLOCK) {
        this.reserve(1);
        this.output[this.length++] = symbol;
        continue;
      }
      requireSound(symbol < MOST_LITERALS);
      const count = symbol === MOST_LITERALS - 1 ? 258 : 3 + this.stretched(symbol - 257, 2);
      const distanceSymbol = this.symbol(distances);
      const distance = 1 + this.stretched(distanceSymbol, 1);
      requireSound(distanceSymbol < MOST_DISTANCES && distance <= this.length - start);
      this.reserve(count);
      const { output, length } = this;
      for (let at = length; at < length + count; at++) output[at] = output[at - distance]!;
      this.length += count;
    }
  }

  /** The number for a symbol whose low bits are a mantissa, and whose others say how many bits follow. */
  private stretched(symbol: number, mantissa: number): number {
    const extra = (symbol >> mantissa) - 1;
    const top = 1 << mantissa;
    return extra <= 0 ? symbol : ((top | (symbol & (top - 1))) << extra) | this.bits(extra);
  }

  private symbol(code: Huffman): number {
    const found = code.find(this.peek());
    requireSound(found !== 0);
    this.skip(found & 15);
    return found >> 4;
  }

  /** The next 17 bits or more, with zeros past the end. */
  private peek(): number {
    const { input, at } = this;
    return ((input[at] ?? 0) | ((input[at + 1] ?? 0) << 8) | ((input[at + 2] ?? 0) << 16)) >> this.bit;
  }

  private reserve(count: number): void {
    const size = this.length + count;
    if (size <= this.output.length) return;
    if (size > this.limit) throw new WireError("it inflates to more than max_memory allows");
    const output = new Uint8Array(Math.min(2 * size, this.limit));
    output.set(this.output);
    this.output = output;
  }
}
