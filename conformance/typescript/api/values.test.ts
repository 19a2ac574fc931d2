import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import * as wire from "../generated/edges.js";
import { Duplex, LongFlags, LongLongFlags, LongU64, Rate, Single, Text, TextFrame, Unsigned, Writer } from "../generated/edges.js";
import { hex, refuses } from "./support.js";

test("a union narrows by its kind, and a direction has only its own", () => {
  const packet = Duplex.decode(hex("02 01 0161"));
  assert(packet.kind === "Answer" && packet.text === "a");
  assert.deepEqual(Duplex.ids, { Ask: 0, Answer: 1, Ping: 2 });
  // @ts-expect-error: only the server sends it.
  refuses(() => wire.Up.toBytes({ kind: "Answer", text: "a" }));
});

test("names that the language keeps fill nine fields", () => {
  const rate: Rate = { class: 1, final: 2, default: 3, params: 4, constructor: 5, end: 6, rate: 7, hashCode: 8, hashCode_: 9 };
  assert.deepEqual(Rate.decode(hex("01 02 03 04 05 06 07 08 09")), rate);
});

test("integers of 64 bits are exact", () => {
  const bytes = hex("ffffffffffffffff ffdfffffffffffff 8180808080808010");
  assert.deepEqual(LongU64.decode(bytes), { item1: 18446744073709551615n, item2: -9007199254740993n, item3: 9007199254740993n });
  assert.equal(LongLongFlags.decode(bytes).item1 & LongFlags.HIGH, 1n << 63n);
});

test("a leading U+FEFF is kept", () => {
  assert.deepEqual(Text.decode(hex("04 efbbbf61")), { value: "\ufeffa" });
});

test("only a signalling NaN may change its bits", () => {
  const again = (digits: string) => Buffer.from(Single.toBytes(Single.decode(hex(digits)))).toString("hex");
  assert.deepEqual(["ffc00000", "80000000"].map(again), ["ffc00000", "80000000"]);
  assert.match(again("7fa00001"), /^7f[ae]00001$/);
});

test("a number that its Rust type cannot be is refused", () => {
  const rate = Rate.decode(new Uint8Array(9));
  for (const end of [256, -1, 1.5, NaN, Infinity, 2 ** 32]) refuses(() => Rate.toBytes({ ...rate, end }), { path: "Rate.end" });
});

test("an error has its path, its offset and what is needed", () => {
  assert.throws(() => Text.decode(hex("01 80")), wire.WireError);
  refuses(() => Text.decode(hex("01 80")), { message: "Text at byte 1: invalid UTF-8", path: "Text", offset: 1, needed: 0 });
  refuses(() => Text.decode(hex("05 61")), { needed: 4 });
  refuses(() => Text.decode(hex("00 00")), { reason: "1 byte is left over" });
});

test("a prefix is null while it is incomplete, and throws once it is malformed", () => {
  const bytes = hex("0003 616263 ff");
  for (let length = 0; length < 5; length++) assert.equal(TextFrame.decodePrefix(bytes.subarray(0, length)), null);
  assert.deepEqual(TextFrame.decodePrefix(bytes), { value: { value: "abc" }, used: 5 });
  refuses(() => TextFrame.decodePrefix(hex("0001 80")));
});

test("any Uint8Array will do, and a value never shares it", () => {
  for (const length of [3, 200]) {
    const message = Uint8Array.from([0, 0, 0, 0, 0, length, ...new Uint8Array(length).fill(97)]);
    const [pooled, shared] = [Buffer.from([0, ...message]).subarray(1), new Uint8Array(new SharedArrayBuffer(message.length))];
    shared.set(message);
    for (const input of [pooled, shared, runInNewContext("Uint8Array.from(message)", { message }) as Uint8Array]) {
      assert.equal(Text.decode(input.subarray(5)).value, "a".repeat(length));
      const value = Unsigned.decode(input);
      input.fill(1);
      assert.deepEqual(Unsigned.toBytes(value), message);
    }
  }
});

test("what else a WebSocket may give is a TypeError", () => {
  for (const data of [new ArrayBuffer(1), new Blob(["\0"]), "\0"]) assert.throws(() => Text.decode(data as never), TypeError);
});

test("a writer collects messages, grows, and starts again", () => {
  const writer = new Writer(0);
  const first = Text.toBytes({ value: "a" });
  for (let i = 0; i < 1000; i++) Text.encode({ value: "é" }, writer);
  assert.deepEqual(writer.bytes(), hex("02 c3a9".repeat(1000)));
  writer.reset();
  Text.encode({ value: "" }, writer);
  assert.deepEqual([writer.bytes(), writer.length, Text.toBytes({ value: "b" }), first], [hex("00"), 1, hex("01 62"), hex("01 61")]);
});

test("a failed encode leaves the writer as it was", () => {
  const bad: wire.Nest = { kind: "Keyed", value: new Map([[256, { kind: "End" }]]) };
  const within = (kind: "Measured" | "Masked", value: wire.Nest): wire.Nest => ({ kind, value });
  const endless: wire.Nest = { kind: "Listed", value: [] };
  endless.value.push(endless);
  const writer = new Writer();
  const failures = [
    () => wire.Nest.encode(within("Masked", within("Measured", bad)), writer),
    () => wire.Nest.encode({ kind: "Limited", value: { value: bad } }, writer),
    () => wire.Nest.encode(endless, writer),
    () => wire.Nest.encode(within("Masked", null as never), writer),
    () => TextFrame.encode({ value: "a".repeat(0x10000) }, writer),
    () => TextFrame.encode({ value: "abc\ud800" }, writer),
  ];
  const deepest = hex("01".repeat(128) + "00");
  for (const fail of failures) {
    writer.reset();
    TextFrame.encode({ value: "z" }, writer);
    assert.throws(fail);
    assert.deepEqual(writer.bytes(), hex("0001 7a"));
    wire.Nest.encode(wire.Nest.decode(deepest), writer);
    assert.deepEqual(writer.bytes().subarray(3), deepest);
    refuses(() => Text.encode({ value: "\ud800" }, writer), { path: "Text", offset: 1 });
  }
});

test("a map keeps its wire order, and equal objects are one key", () => {
  assert.deepEqual([...wire.OtherKeys.decode(hex("00 02 0a000002 07 0a000001 08 00 00 00")).item2.keys()], ["10.0.0.2", "10.0.0.1"]);
  const twice = new Set([hex("01"), hex("01")]);
  refuses(() => wire.BytesAsKeys.toBytes({ item1: twice, item2: new Map(), item3: new Set() }));
});
