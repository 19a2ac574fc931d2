// Numbers pass through these, which is faster than making a `DataView` for each message.
export const F32 = new Float32Array(1);
export const F32_BITS = new Int32Array(F32.buffer);
export const EIGHT_BYTES = new DataView(new ArrayBuffer(8));

export function bitsOf32(value: number): number {
  F32[0] = value;
  return F32_BITS[0]!;
}

export function floatOf32(bits: number): number {
  F32_BITS[0] = bits;
  return F32[0]!;
}

export function bitsOf64(value: number): bigint {
  EIGHT_BYTES.setFloat64(0, value);
  return EIGHT_BYTES.getBigInt64(0);
}

export function floatOf64(bits: bigint): number {
  EIGHT_BYTES.setBigInt64(0, bits);
  return EIGHT_BYTES.getFloat64(0);
}

/** The nearest whole number, with ties to even. */
export function roundEven(value: number): number {
  const up = Math.round(value);
  return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

/** The nearest 32-bit float. `Number` would round first, so the lowest bit that it keeps stands for all the rest. */
export function froundWide(value: bigint): number {
  const size = value < 0n ? -value : value;
  const dropped = Math.max(size.toString(2).length - 52, 0);
  const kept = (size >> BigInt(dropped)) | (BigInt.asUintN(dropped, size) === 0n ? 0n : 1n);
  return Math.fround(Number(value < 0n ? -kept : kept) * 2 ** dropped);
}
