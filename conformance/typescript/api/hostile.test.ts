import assert from "node:assert/strict";
import { test } from "node:test";
import * as zlib from "node:zlib";
import { Tall } from "../generated/big.js";
import * as wire from "../generated/edges.js";
import { hex, refuses, seeded } from "./support.js";

/** How many bytes of buffers `call` leaves for the collector, at least. */
function allocated(call: () => void): number {
  const before = process.memoryUsage().arrayBuffers;
  call();
  return process.memoryUsage().arrayBuffers - before;
}

test("the deepest value that is allowed fits the default stack, and one more is refused", () => {
  const nested = (levels: number) => hex("01".repeat(levels) + "00");
  assert.deepEqual(wire.Deep.toBytes(wire.Deep.decode(nested(1000))), nested(1000));
  for (const levels of [1001, 1_000_000]) refuses(() => wire.Deep.decode(nested(levels)), { reason: "nested too deep" });
  assert.throws(() => wire.Deep.decode(nested(1001)), (error: Error) => error.message.length < 300);
});

test("a stack that runs out gives a WireError", () => {
  /** Tries `call` from the last frame that fits, and then from each before it. */
  function nearTheEndOfTheStack(call: () => unknown): void {
    try {
      nearTheEndOfTheStack(call);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      call();
    }
  }
  const input = hex("01".repeat(1000) + "00");
  const deep = wire.Deep.decode(input);
  for (const call of [() => wire.Deep.decode(input), () => wire.Deep.toBytes(deep)]) {
    refuses(() => nearTheEndOfTheStack(call), { reason: "nested too deep for the stack" });
  }
  assert.deepEqual(wire.Deep.toBytes(deep), input);
});

test("a type of 150 fields nests as deep as the default limit on the default stack", () => {
  const input = hex("01".repeat(151 * 128) + "00".repeat(151));
  assert.deepEqual(Tall.toBytes(Tall.decode(input)), input);
});

test("a count with nothing behind it allocates nothing", () => {
  for (let tag = 0; tag < 8; tag++) {
    assert(allocated(() => refuses(() => wire.Claim.decode(hex(`0${tag} 3ffffff0 00000001 01`)))) < 1 << 16);
  }
});

test("a bomb is stopped at max_memory", () => {
  const zeros = new Uint8Array(32 << 20);
  [zlib.deflateRawSync, zlib.deflateSync, zlib.gzipSync].forEach((compress, tag) => {
    const bomb = Buffer.concat([Uint8Array.of(tag), compress(zeros)]);
    const allowed = (1 << 20) + 64 * bomb.length;
    assert(allocated(() => refuses(() => wire.Packed.decode(bomb), { reason: /max_memory/ })) < 3 * allowed);
  });
});

test("inflating accepts just what zlib does", () => {
  const random = seeded(1);
  const formats = [
    ["Deflate", zlib.deflateRawSync, zlib.inflateRawSync],
    ["Zlib", zlib.deflateSync, zlib.inflateSync],
    ["Gzip", zlib.gzipSync, zlib.gunzipSync],
  ] as const;
  const verdicts = { accepted: 0, refused: 0 };
  for (let round = 0; round < 1500; round++) {
    const [format, compress, decompress] = formats[round % 3]!;
    const plain = Uint8Array.from({ length: random(round % 100 === 0 ? 100_000 : 300) }, () => random(1 + random(256)) >> round % 7);
    const stored = compress(plain, { level: random(10), strategy: random(5) });
    assert.deepEqual(wire.inflate(format, stored, plain.length), plain);
    if (plain.length > 0) refuses(() => wire.inflate(format, stored, plain.length - 1));
    refuses(() => wire.inflate(format, stored.subarray(0, -1), Infinity));
    refuses(() => wire.inflate(format, Buffer.concat([stored, hex("00")]), Infinity));

    stored[random(Math.min(stored.length, 60))]! ^= 1 << random(8);
    let expected: Uint8Array | undefined;
    try {
      const { buffer, engine } = decompress(stored, { info: true }) as unknown as { buffer: Buffer; engine: zlib.Zlib };
      if (engine.bytesWritten === stored.length) expected = new Uint8Array(buffer);
    } catch {
      expected = undefined;
    }
    if (expected === undefined) refuses(() => wire.inflate(format, stored, Infinity));
    else assert.deepEqual(wire.inflate(format, stored, Infinity), expected);
    verdicts[expected === undefined ? "refused" : "accepted"]++;
  }
  assert(verdicts.accepted > 50 && verdicts.refused > 50);
});

test("gzip may have several members, which share one limit", () => {
  const stored = Buffer.concat([zlib.gzipSync("ab"), zlib.gzipSync(""), zlib.gzipSync("c")]);
  assert.deepEqual(wire.inflate("Gzip", stored, 3), hex("616263"));
  refuses(() => wire.inflate("Gzip", stored, 2), { reason: /max_memory/ });
});

test("noise gives a value or a WireError, for each type", () => {
  const random = seeded(2);
  const types = Object.values(wire).filter((type) => "decode" in type);
  assert(types.length > 50);
  for (const type of types) {
    for (let round = 0; round < 100; round++) {
      const noise = Uint8Array.from({ length: random(80) }, () => [0, 1, random(8), 0xff, random(256)][random(5)]!);
      try {
        if (round % 2 === 0) type.decode(noise);
        else type.decodePrefix(noise);
      } catch (error) {
        assert(error instanceof wire.WireError && error.offset <= noise.length, `${type.codec.label}: ${String(error)}`);
      }
    }
  }
});
