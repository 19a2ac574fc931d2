// The limit for encoding: careful portable code by hand. It refuses all that Rust's types cannot hold.

import type { Frame, Mesh, Roster } from "./bench.js";

const UTF8 = new TextEncoder();

export class Output {
  bytes = new Uint8Array(1 << 16);
  view = new DataView(this.bytes.buffer);
  at = 0;

  reserve(end: number): void {
    if (end > this.bytes.length) this.grow(end);
  }

  private grow(end: number): void {
    const bytes = new Uint8Array(2 * end);
    bytes.set(this.bytes);
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}

const refuse = (): never => {
  throw new Error("it does not fit");
};
const u8 = (value: number): number => ((value & 0xff) === value ? value : refuse());
const u16 = (value: number): number => ((value & 0xffff) === value ? value : refuse());
const i32 = (value: number): number => ((value | 0) === value ? value : refuse());

/** Gives where it ends. The caller has reserved two bytes, and three for each unit. */
function putText(bytes: Uint8Array, start: number, text: string): number {
  const count = text.length;
  let at = start + 2;
  for (let i = 0; i < count; i++) {
    const unit = text.charCodeAt(i);
    if (unit < 0x80) {
      bytes[at++] = unit;
    } else if (unit < 0x800) {
      bytes[at++] = 0xc0 | (unit >> 6);
      bytes[at++] = 0x80 | (unit & 63);
    } else if ((unit & 0xf800) !== 0xd800) {
      bytes[at++] = 0xe0 | (unit >> 12);
      bytes[at++] = 0x80 | ((unit >> 6) & 63);
      bytes[at++] = 0x80 | (unit & 63);
    } else {
      if (/\p{Surrogate}/u.test(text)) refuse();
      at = start + 2 + UTF8.encodeInto(text, bytes.subarray(start + 2)).written;
      break;
    }
  }
  const length = at - start - 2;
  if (length > 0xffff) refuse();
  bytes[start] = length;
  bytes[start + 1] = length >> 8;
  return at;
}

export function writeFrame(frame: Frame, out: Output): void {
  let { at } = out;
  out.reserve(at + 23);
  const { view } = out;
  if (((frame.flags & 8) !== 0) !== (frame.dashes !== undefined)) refuse();
  view.setFloat32(at, frame.position.x, true);
  view.setFloat32(at + 4, frame.position.y, true);
  view.setUint16(at + 8, u16(frame.animationFrame), true);
  view.setUint16(at + 10, u16(frame.animationId), true);
  view.setFloat32(at + 12, frame.scale.x, true);
  view.setFloat32(at + 16, frame.scale.y, true);
  view.setUint16(at + 20, u16(frame.flags), true);
  at += 22;
  if (frame.dashes !== undefined) view.setUint8(at++, u8(frame.dashes));
  out.at = at;
}

export function writeRoster(roster: Roster, out: Output): void {
  let { at } = out;
  out.reserve(at + 8 + 3 * roster.name.length);
  out.view.setInt32(at, i32(roster.id), true);
  at = putText(out.bytes, at + 4, roster.name);
  out.view.setUint16(at, u16(roster.channels.length), true);
  at += 2;
  for (const channel of roster.channels) {
    out.reserve(at + 8 + 3 * channel.name.length);
    out.view.setInt32(at, i32(channel.id), true);
    at = putText(out.bytes, at + 4, channel.name);
  }
  out.view.setUint16(at, u16(roster.players.length), true);
  at += 2;
  for (const player of roster.players) {
    out.reserve(at + 51 + 3 * (player.name.length + player.map.length + player.room.length));
    const { bytes, view } = out;
    const { graphics, state } = player;
    bytes[at++] = (graphics !== undefined ? 1 : 0) | (state !== undefined ? 2 : 0);
    if (graphics !== undefined) {
      if (graphics.length !== 4) refuse();
      for (let i = 0; i < 4; i++, at += 5) {
        bytes[at] = u8(graphics[i]!.length);
        view.setInt32(at + 1, i32(graphics[i]!.color), true);
      }
    }
    if (state !== undefined) {
      view.setFloat32(at, state.position.x, true);
      view.setFloat32(at + 4, state.position.y, true);
      bytes[at + 8] = u8(state.dashes);
      view.setFloat32(at + 9, state.timeRate, true);
      bytes[at + 13] = u8(state.sprite);
      bytes[at + 14] = state.dead ? 1 : 0;
      at += 15;
    }
    view.setInt32(at, i32(player.channel), true);
    view.setInt32(at + 4, i32(player.id), true);
    at = putText(bytes, putText(bytes, at + 8, player.name), player.map);
    bytes[at] = u8(player.side);
    at = putText(bytes, at + 1, player.room);
  }
  out.at = at;
}

export function writeMesh({ triangles }: Mesh, out: Output): void {
  let { at } = out;
  out.reserve(at + 4 + 48 * triangles.length);
  const { view } = out;
  view.setUint32(at, triangles.length);
  at += 4;
  for (let i = 0; i < triangles.length; i++) {
    const triangle = triangles[i]!;
    if (triangle.length !== 12) refuse();
    for (let j = 0; j < 12; j++, at += 4) view.setFloat32(at, triangle[j]!);
  }
  out.at = at;
}
