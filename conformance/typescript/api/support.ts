import assert from "node:assert/strict";

export const hex = (digits: string): Uint8Array => new Uint8Array(Buffer.from(digits.replaceAll(" ", ""), "hex"));

/** Asserts that `call` throws a `WireError` that has all of `expected`. */
export function refuses(call: () => unknown, expected: object = {}): void {
  assert.throws(call, { name: "WireError", ...expected });
}

/** Numbers below `bound`, which are the same from run to run. */
export function seeded(state: number): (bound: number) => number {
  return (bound) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
}
