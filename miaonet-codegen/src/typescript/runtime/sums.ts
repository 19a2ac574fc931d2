/** The byte at `at` as a sum sees it: the hole, where the sum itself is stored, counts as zeros. */
function summed(bytes: Uint8Array, at: number, hole: number, holeLength: number): number {
  return (at - hole) >>> 0 < holeLength ? 0 : bytes[at]!;
}

export function internetSum(bytes: Uint8Array, from: number, to: number, hole: number, holeLength: number): number {
  let sum = (to - from) % 2 === 1 ? summed(bytes, to - 1, hole, holeLength) << 8 : 0;
  for (let at = from + 1; at < to; at += 2) {
    sum += (summed(bytes, at - 1, hole, holeLength) << 8) | summed(bytes, at, hole, holeLength);
  }
  return sum === 0 ? 0xffff : 0xffff - (((sum - 1) % 0xffff) + 1);
}

export function addSum(bytes: Uint8Array, from: number, to: number, hole: number, holeLength: number): number {
  let sum = 0;
  for (let at = from; at < to; at++) sum += summed(bytes, at, hole, holeLength);
  return sum;
}

export function xorSum(bytes: Uint8Array, from: number, to: number, hole: number, holeLength: number): number {
  let sum = 0;
  for (let at = from; at < to; at++) sum ^= summed(bytes, at, hole, holeLength);
  return sum;
}

/** A CRC of up to 64 bits. Its register is kept as two halves, against the end that bytes enter at. */
export class Crc {
  /** For each byte, the high half and then the low one. */
  private readonly table = new Int32Array(512);
  private readonly width: number;
  private readonly initHigh: number;
  private readonly initLow: number;
  private readonly reflectIn: boolean;
  private readonly reflectOut: boolean;
  private readonly xorOut: bigint;
  private readonly xorOutLow: number;

  constructor(width: number, poly: bigint, init: bigint, reflectIn: boolean, reflectOut: boolean, xorOut: bigint) {
    [this.width, this.reflectIn, this.reflectOut, this.xorOut] = [width, reflectIn, reflectOut, xorOut];
    const aligned = (bits: bigint) => (reflectIn ? this.reflected(bits) : bits << BigInt(64 - width));
    const low = (bits: bigint) => Number(BigInt.asIntN(32, bits));
    [this.initHigh, this.initLow, this.xorOutLow] = [low(aligned(init) >> 32n), low(aligned(init)), low(xorOut)];
    const divisor = aligned(poly);
    for (let byte = 0; byte < 256; byte++) {
      let register = BigInt(byte) << (reflectIn ? 0n : 56n);
      for (let bit = 0; bit < 8; bit++) {
        const carries = ((reflectIn ? register : register >> 63n) & 1n) === 1n;
        register = (reflectIn ? register >> 1n : BigInt.asUintN(64, register << 1n)) ^ (carries ? divisor : 0n);
      }
      this.table.set([low(register >> 32n), low(register)], 2 * byte);
    }
  }

  private reflected(bits: bigint): bigint {
    return BigInt("0b" + [...bits.toString(2).padStart(this.width, "0")].reverse().join(""));
  }

  /** For a width of up to 32, which needs only one half, and no `bigint`. */
  crc32(bytes: Uint8Array, from: number, to: number, hole: number, holeLength: number): number {
    const { table, reflectIn } = this;
    if (reflectIn !== this.reflectOut) return Number(this.crc64(bytes, from, to, hole, holeLength)) | 0;
    let register = reflectIn ? this.initLow : this.initHigh;
    for (let at = from; at < to; at++) {
      const byte = summed(bytes, at, hole, holeLength);
      if (reflectIn) register = (register >>> 8) ^ table[2 * ((register ^ byte) & 0xff) + 1]!;
      else register = (register << 8) ^ table[2 * ((register >>> 24) ^ byte)]!;
    }
    return (reflectIn ? register : register >>> (32 - this.width)) ^ this.xorOutLow;
  }

  crc64(bytes: Uint8Array, from: number, to: number, hole: number, holeLength: number): bigint {
    const { table, reflectIn } = this;
    let { initHigh: high, initLow: low } = this;
    for (let at = from; at < to; at++) {
      const entry = 2 * (((reflectIn ? low : high >>> 24) ^ summed(bytes, at, hole, holeLength)) & 0xff);
      const nextHigh = (reflectIn ? high >>> 8 : (high << 8) | (low >>> 24)) ^ table[entry]!;
      low = (reflectIn ? (low >>> 8) | (high << 24) : low << 8) ^ table[entry + 1]!;
      high = nextHigh;
    }
    const register = ((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0)) >> BigInt(reflectIn ? 0 : 64 - this.width);
    return BigInt.asIntN(64, (reflectIn === this.reflectOut ? register : this.reflected(register)) ^ this.xorOut);
  }
}
