// `node main.js DATA WORKLOAD SECONDS` prints the least nanoseconds for a message, over interleaved samples.
//
// A workload's messages are in the file that is named by the part before any hyphen.
// Each cell has a loop of its own, so that no call in one has seen another's types.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Article, Event, Frame, Mesh, Outline, Roster, Snapshot, Table, Track, WireError, Writer } from "./bench.js";
import { readFrame, readMesh, readRoster } from "./limit-reader.js";
import { Output, writeFrame, writeMesh, writeRoster } from "./limit-writer.js";
import { compileProtoDef } from "./protodef.js";

const SAMPLE_NANOS = 1e6;
/** On a busy machine the compiler may take all of the time that was asked for. */
const LEAST_PASSES_PER_SECOND = 20;

const [folder, workload, seconds] = process.argv.slice(2) as [string, string, string];
const buffers = messagesIn(readFileSync(`${folder}/${workload.split("-")[0]}.bin`));
const inputs = buffers.map((buffer) => new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length));
/** Decoded values go here, so that they are really made. */
const sink = new Array<unknown>(8).fill(null);
const cells: { name: string; loop: () => void; best: number }[] = [];

function messagesIn(file: Buffer): Buffer[] {
  const messages = [];
  for (let at = 0; at < file.length; ) messages.push(file.subarray(at + 4, (at += 4 + file.readUInt32LE(at))));
  return messages;
}

function cell(name: string, loop: () => void): void {
  cells.push({ name, loop, best: Infinity });
}

function requireRoundTrip<T>(values: T[], encode: (value: T) => Uint8Array): void {
  values.forEach((value, index) => assert(buffers[index]!.equals(encode(value)), "a codec does not give the bytes back"));
}

function generated<T>(type: { decode(bytes: Uint8Array): T; encode(value: T, writer: Writer): void }): void {
  const values = inputs.map((bytes) => type.decode(bytes));
  const writer = new Writer();
  requireRoundTrip(values, (value) => (writer.reset(), type.encode(value, writer), writer.bytes()));
  cell("generated enc", () => {
    for (let i = 0; i < values.length; i++) writer.reset(), type.encode(values[i]!, writer);
  });
  cell("generated dec", () => {
    for (let i = 0; i < inputs.length; i++) sink[i & 7] = type.decode(inputs[i]!);
  });
}

function limit<T>(read: (bytes: Uint8Array) => T, write: (value: T, out: Output) => void): void {
  const values = inputs.map((bytes) => read(bytes));
  const out = new Output();
  requireRoundTrip(values, (value) => ((out.at = 0), write(value, out), out.bytes.subarray(0, out.at)));
  cell("limit enc", () => {
    for (let i = 0; i < values.length; i++) (out.at = 0), write(values[i]!, out);
  });
  cell("limit dec", () => {
    for (let i = 0; i < inputs.length; i++) sink[i & 7] = read(inputs[i]!);
  });
}

function protodef(): void {
  const compiled = compileProtoDef();
  const values = buffers.map((buffer) => compiled.read(buffer, 0, workload).value);
  const out = Buffer.alloc(1 << 16);
  requireRoundTrip(values, (value) => out.subarray(0, compiled.write(value, out, 0, workload)));
  cell("protodef enc", () => {
    for (let i = 0; i < values.length; i++) compiled.write(values[i], out, 0, workload);
  });
  cell("protodef dec", () => {
    for (let i = 0; i < buffers.length; i++) sink[i & 7] = compiled.read(buffers[i]!, 0, workload).value;
  });
}

/** As a stream that lacks each event's last byte. */
function cut(): void {
  const starts = inputs.map((bytes) => bytes.subarray(0, -1));
  cell("generated dec", () => starts.forEach((bytes) => assert(Event.decodePrefix(bytes) === null)));
}

/** With an ID that no event has. */
function malformed(): void {
  inputs.forEach((bytes) => (bytes[bytes[0]! < 0x80 ? 1 : 2] = 0x7f));
  const isRefused = (bytes: Uint8Array): boolean => {
    try {
      Event.decode(bytes);
      return false;
    } catch (error) {
      return error instanceof WireError;
    }
  };
  cell("generated dec", () => assert(inputs.every(isRefused)));
}

const WORKLOADS: Record<string, () => void> = {
  frame: () => (generated(Frame), limit(readFrame, writeFrame), protodef()),
  roster: () => (generated(Roster), limit(readRoster, writeRoster), protodef()),
  mesh: () => (generated(Mesh), limit(readMesh, writeMesh), protodef()),
  event: () => generated(Event),
  "event-cut": cut,
  "event-malformed": malformed,
  snapshot: () => generated(Snapshot),
  table: () => generated(Table),
  ascii: () => generated(Article),
  chinese: () => generated(Article),
  outline: () => generated(Outline),
  track: () => generated(Track),
};
WORKLOADS[workload]!();

const now = (): number => 1e6 * performance.now();
const stop = now() + 1e9 * Number(seconds);
for (let pass = 0; now() < stop || pass < LEAST_PASSES_PER_SECOND * Number(seconds); pass++) {
  for (const each of cells) {
    const rounds = Math.max(1, Math.ceil(SAMPLE_NANOS / each.best / inputs.length));
    // The cell before has had the caches.
    each.loop();
    const start = now();
    for (let i = 0; i < rounds; i++) each.loop();
    each.best = Math.min(each.best, (now() - start) / rounds / inputs.length);
  }
}
cells.forEach(({ name, best }) => console.log(workload, name, best.toFixed(2)));
