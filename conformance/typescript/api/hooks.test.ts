import assert from "node:assert/strict";
import { test } from "node:test";
import { Deframer, type Reader, Text, type WireType, Writer } from "../generated/edges.js";
import { hex, refuses } from "./support.js";

/** What `hook` gives as the whole of a message. */
function reading<T>(digits: string, hook: (r: Reader) => T): T | null {
  const type: WireType<T> & { codec: { endsBy: "content" } } = { codec: { ...Text.codec, read: hook, write: () => {} } };
  const frames = new Deframer();
  frames.push(hex(digits));
  frames.finish();
  return frames.next(type);
}

test("a hook reads bytes, numbers and types, and may decode another message meanwhile", () => {
  const hook = (r: Reader) => [r.readByte(), Text.decode(hex("01 62")).value, r.readView(2).getUint16(0), r.readVarint(), r.read(Text).value];
  assert.deepEqual(reading("07 0102 ac02 0161", hook), [7, "b", 0x102, 300n, "a"]);
});

test("a length that a hook makes up is refused", () => {
  for (const length of [-1, 0.5, NaN, 2 ** 32, 2]) {
    refuses(() => reading("00", (r) => r.readBytes(length)));
    refuses(() => reading("00", (r) => r.readView(length)));
    refuses(() => reading("00", (r) => r.earlier(0, length)));
  }
});

test("a writer refuses what does not fit, and a message within a message", () => {
  const writer = new Writer();
  refuses(() => writer.writeByte(256));
  refuses(() => writer.writeVarint(-1n));
  const meddling = {
    get value(): string {
      Text.encode({ value: "a" }, writer);
      return "b";
    },
  };
  assert.throws(() => Text.encode(meddling, writer), TypeError);
  assert.equal(writer.length, 0);
});
