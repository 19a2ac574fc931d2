// The limit for decoding: careful portable code by hand, with no `Buffer` and no `eval`. It checks all that Rust does.

import type { Channel, Frame, Hair, Mesh, Player, Roster, State } from "./bench.js";

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Int32Array(FLOAT.buffer);
const SHORT = 64;
// An array for each length, so that one call makes a flat string.
const UNITS = Array.from({ length: SHORT + 1 }, (_, length) => Array.from({ length }, () => 0));
const WIDE_UNITS = new Uint16Array(SHORT);
const fromUnits = String.fromCharCode;

/** Where the latest text ended. */
let textEnd = 0;

function refuse(): never {
  throw new Error("malformed");
}

function float(bytes: Uint8Array, at: number): number {
  FLOAT_BITS[0] = bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
  return FLOAT[0]!;
}

function wideText(bytes: Uint8Array, start: number, end: number): string {
  let count = 0;
  for (let at = start; at < end; ) {
    const first = bytes[at]!;
    if (first < 0x80) {
      WIDE_UNITS[count++] = first;
      at++;
      continue;
    }
    if ((first & 0xf0) !== 0xe0 || at + 3 > end) return UTF8.decode(bytes.subarray(start, end));
    const second = bytes[at + 1]!;
    const third = bytes[at + 2]!;
    const unit = ((first & 15) << 12) | ((second & 63) << 6) | (third & 63);
    if ((second & 0xc0) !== 0x80 || (third & 0xc0) !== 0x80 || unit < 0x800 || (unit & 0xf800) === 0xd800) refuse();
    WIDE_UNITS[count++] = unit;
    at += 3;
  }
  const units = UNITS[count]!;
  for (let i = 0; i < count; i++) units[i] = WIDE_UNITS[i]!;
  return fromUnits.apply(null, units);
}

function text(bytes: Uint8Array, at: number): string {
  if (at + 2 > bytes.length) refuse();
  const length = bytes[at]! | (bytes[at + 1]! << 8);
  const start = at + 2;
  const end = (textEnd = start + length);
  if (end > bytes.length) refuse();
  if (length > SHORT) return UTF8.decode(bytes.subarray(start, end));
  const units = UNITS[length]!;
  let all = 0;
  for (let i = 0; i < length; i++) all |= units[i] = bytes[start + i]!;
  return all < 0x80 ? fromUnits.apply(null, units) : wideText(bytes, start, end);
}

export function readFrame(bytes: Uint8Array): Frame {
  if (bytes.length < 22) refuse();
  const flags = bytes[20]! | (bytes[21]! << 8);
  if (bytes.length !== 22 + ((flags >> 3) & 1)) refuse();
  return {
    position: { x: float(bytes, 0), y: float(bytes, 4) },
    animationFrame: bytes[8]! | (bytes[9]! << 8),
    animationId: bytes[10]! | (bytes[11]! << 8),
    scale: { x: float(bytes, 12), y: float(bytes, 16) },
    flags,
    dashes: flags & 8 ? bytes[22] : undefined,
  };
}

export function readRoster(bytes: Uint8Array): Roster {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const end = bytes.length;
  if (end < 4) refuse();
  const id = view.getInt32(0, true);
  const name = text(bytes, 4);
  let at = textEnd;

  if (at + 2 > end) refuse();
  let count = view.getUint16(at, true);
  at += 2;
  if (count * 6 > end - at) refuse();
  const channels = new Array<Channel>(count);
  for (let i = 0; i < count; i++) {
    if (at + 4 > end) refuse();
    channels[i] = { id: view.getInt32(at, true), name: text(bytes, at + 4) };
    at = textEnd;
  }

  if (at + 2 > end) refuse();
  count = view.getUint16(at, true);
  at += 2;
  if (count * 16 > end - at) refuse();
  const players = new Array<Player>(count);
  for (let i = 0; i < count; i++) {
    if (at >= end) refuse();
    const has = bytes[at++]!;
    if (has > 3) refuse();
    let graphics: Hair[] | undefined;
    if (has & 1) {
      if (at + 20 > end) refuse();
      graphics = [
        { length: bytes[at]!, color: view.getInt32(at + 1, true) },
        { length: bytes[at + 5]!, color: view.getInt32(at + 6, true) },
        { length: bytes[at + 10]!, color: view.getInt32(at + 11, true) },
        { length: bytes[at + 15]!, color: view.getInt32(at + 16, true) },
      ];
      at += 20;
    }
    let state: State | undefined;
    if (has & 2) {
      if (at + 15 > end || bytes[at + 14]! > 1) refuse();
      state = {
        position: { x: view.getFloat32(at, true), y: view.getFloat32(at + 4, true) },
        dashes: bytes[at + 8]!,
        timeRate: view.getFloat32(at + 9, true),
        sprite: bytes[at + 13]!,
        dead: bytes[at + 14] === 1,
      };
      at += 15;
    }
    if (at + 8 > end) refuse();
    const channel = view.getInt32(at, true);
    const id = view.getInt32(at + 4, true);
    const name = text(bytes, at + 8);
    const map = text(bytes, textEnd);
    if (textEnd >= end) refuse();
    const side = bytes[textEnd]!;
    const room = text(bytes, textEnd + 1);
    at = textEnd;
    players[i] = { graphics, state, channel, id, name, map, side, room };
  }
  if (at !== end) refuse();
  return { id, name, channels, players };
}

export function readMesh(bytes: Uint8Array): Mesh {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = view.getUint32(0);
  if (count * 48 + 4 !== bytes.length) refuse();
  const triangles = new Array<number[]>(count);
  for (let i = 0, at = 4; i < count; i++, at += 48) {
    triangles[i] = [
      view.getFloat32(at), view.getFloat32(at + 4), view.getFloat32(at + 8), view.getFloat32(at + 12),
      view.getFloat32(at + 16), view.getFloat32(at + 20), view.getFloat32(at + 24), view.getFloat32(at + 28),
      view.getFloat32(at + 32), view.getFloat32(at + 36), view.getFloat32(at + 40), view.getFloat32(at + 44),
    ];
  }
  return { triangles };
}
