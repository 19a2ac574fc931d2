import assert from "node:assert/strict";
import { test } from "node:test";
import { Claim, Deframer, Nothing, Packed, Text, TextFrame } from "../generated/edges.js";
import * as game from "../generated/miaonet_v05.js";
import { StringPool } from "../generated/miaonet_v05.hooks.js";
import { hex, refuses } from "./support.js";

const texts = (frames: Deframer): string[] => [...frames.messages(TextFrame)].map((frame) => frame.value);

function holding(digits: string, options: ConstructorParameters<typeof Deframer>[0] = {}): Deframer {
  const frames = new Deframer(options);
  frames.push(hex(digits));
  return frames;
}

test("pieces of any size give the same messages", () => {
  const stream = hex("0003 616263 0001 7a 0000".repeat(20));
  for (let size = 1; size <= stream.length; size++) {
    const [frames, found] = [new Deframer(), [] as string[]];
    for (let at = 0; at < stream.length; at += size) {
      frames.push(stream.subarray(at, at + size));
      found.push(...texts(frames));
    }
    assert.deepEqual([found.join(), frames.pending], [new Array(20).fill("abc,z,").join(), 0]);
  }
});

test("each call may ask for another type", () => {
  const frames = holding("02 6869 0001 7a");
  assert.equal(frames.next(TextFrame), null);
  assert.deepEqual([frames.next(Text), frames.next(TextFrame), frames.next(Text)], [{ value: "hi" }, { value: "z" }, null]);
});

test("a message over the limit is refused at its header, and one at the limit is not", () => {
  assert.deepEqual(texts(holding("0003 616263 0003", { limit: 5 })), ["abc"]);
  for (const digits of ["0004", "0004 61626364"]) {
    refuses(() => texts(holding(digits, { limit: 5 })), { reason: "a message of at least 6 bytes is over the limit of 5" });
  }
  for (const limit of [-1, 0.5, NaN]) assert.throws(() => new Deframer({ limit }), RangeError);
});

test("a type with no frame has a lower default limit", () => {
  assert.equal(holding("00 0000fffb").next(Claim), null);
  refuses(() => holding("00 0000fffc").next(Claim), { reason: /over the limit of 65536$/ });
});

test("a malformed message, or one that the end cuts short, throws each time", () => {
  const [malformed, cut] = [holding("0001 80 0000"), holding("0003 61")];
  assert.equal(cut.next(TextFrame), null);
  cut.finish();
  for (let i = 0; i < 2; i++) {
    refuses(() => malformed.next(TextFrame), { reason: "invalid UTF-8" });
    refuses(() => cut.next(TextFrame), { needed: 2 });
  }
});

test("resynchronizing skips noise, and `finish` lets go of a false start", () => {
  const frames = holding("ff ff 0001 80 0001 7a 0007 0001 79", { limit: 9, resynchronize: true });
  assert.deepEqual([texts(frames), frames.skipped], [["z"], 5]);
  frames.finish();
  assert.deepEqual([texts(frames), frames.skipped, frames.pending], [["y"], 7, 0]);
});

test("a context sees only whole frames", () => {
  const [sending, receiving, frames] = [new StringPool(), new StringPool(), new game.Deframer()];
  const at = { x: 0, y: 0 };
  const value: game.PlayerFrame = { position: at, scale: at, animation: "new", animationFrame: 0, stateFlags: 0 };
  const found = [];
  for (const byte of [1, 2].flatMap(() => [...game.MiaoPacket.toBytes({ kind: "PlayerFrame", value }, sending)])) {
    frames.push(Uint8Array.of(byte));
    found.push(...frames.messages(game.MiaoPacket, receiving));
  }
  assert.deepEqual(found.map((packet) => packet.kind === "PlayerFrame" && packet.value.animation), ["new", "new"]);
  assert.equal(receiving.nextId, sending.nextId);
  assert.throws(() => new game.Deframer({ resynchronize: true }).next(game.MiaoPacket, receiving), TypeError);
});

test("a type that no stream can carry does not compile, and throws in plain JavaScript", () => {
  // @ts-expect-error: it runs to the end.
  assert.throws(() => new Deframer().next(Packed), TypeError);
  // @ts-expect-error: it takes no bytes.
  assert.throws(() => new Deframer().next(Nothing), TypeError);
});

test("a frame that trickles in is tried only at its header and at its end", () => {
  let tries = 0;
  const read: typeof TextFrame.codec.read = (r) => (tries++, TextFrame.codec.read(r));
  const [counted, frames] = [{ codec: { ...TextFrame.codec, read } }, new Deframer()];
  const found = [...TextFrame.toBytes({ value: "a".repeat(60_000) })].filter((byte) => {
    frames.push(Uint8Array.of(byte));
    return frames.next(counted) !== null;
  });
  assert.deepEqual([found.length, tries], [1, 3]);
});
