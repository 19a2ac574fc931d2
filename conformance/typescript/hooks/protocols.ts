import * as fflate from "fflate";
import { internet } from "./internet.js";
import * as wire from "./protocols.js";

export const decodeGzip = (stored: Uint8Array, limit: number): Uint8Array => wire.inflate("Gzip", stored, limit);
export const encodeGzip = (plain: Uint8Array): Uint8Array => fflate.gzipSync(plain);

const CRC_EXTRA = new Map([[0, 50], [30, 39], [76, 152], [253, 83]]);

/** MAVLink's CRC-16/MCRF4XX. */
export function crc(bytes: Uint8Array): number {
  const extra = CRC_EXTRA.get(bytes[6]! | (bytes[7]! << 8) | (bytes[8]! << 16)) ?? 0;
  let register = 0xffff;
  for (const byte of [...bytes, extra]) {
    register ^= byte;
    for (let bit = 0; bit < 8; bit++) register = (register >> 1) ^ (register & 1 ? 0x8408 : 0);
  }
  return register;
}

export function websocketFramePayloadNumber(header: wire.FrameHeader): number {
  return Math.min(Number(header.len64 ?? header.len16 ?? header.len7), Number.MAX_SAFE_INTEGER);
}

export function validateFrameHeader(value: wire.FrameHeader): void {
  const length = websocketFramePayloadNumber(value);
  if (value.len7 !== (length <= 125 ? length : length <= 0xffff ? 126 : 127)) throw new wire.WireError("the length has a shorter form");
}

function grown(size: number, label: string): number {
  if (!/^[\0-\x7f]{1,63}$/.test(label) || size + 1 + label.length > 255) throw new wire.WireError("a name is too long, or has a bad label");
  return size + 1 + label.length;
}

export function decodeCompressed(r: wire.Reader): string[] {
  const labels: string[] = [];
  let [size, at, hasJumped] = [1, r.position, false];
  const read = (start: number, length: number) => (hasJumped ? r.earlier(start, start + length) : r.readBytes(length));
  for (;;) {
    const first = read(at, 1)[0]!;
    if (first === 0) return labels;
    if (first < 64) {
      labels.push(String.fromCharCode(...read(at + 1, first)));
      [size, at] = [grown(size, labels[labels.length - 1]!), at + 1 + first];
    } else if (first >= 0xc0) {
      const target = ((first & 0x3f) << 8) | read(at + 1, 1)[0]!;
      if (target >= at) throw new wire.WireError("a pointer does not lead backwards");
      [at, hasJumped] = [target, true];
    } else {
      throw new wire.WireError("a label has a reserved type");
    }
  }
}

const suffixes = () => new Map<string, number>();

export function encodeCompressed(w: wire.Writer, labels: string[]): void {
  labels.reduce(grown, 1);
  for (const [index, label] of labels.entries()) {
    const [here, suffix] = [w.position, JSON.stringify(labels.slice(index))];
    const first = w.state(suffixes).get(suffix);
    if (first !== undefined) return w.writeView(2).setUint16(0, 0xc000 | first);
    if (here < 0x4000) w.state(suffixes).set(suffix, here);
    w.writeBytes([label.length, ...new TextEncoder().encode(label)]);
  }
  w.writeBytes([0]);
}

function segmentSum(bytes: Uint8Array, src: string, dst: string, protocol: number): number {
  return internet([...`${src}.${dst}`.split(".").map(Number), 0, protocol, (bytes.length >> 8) & 0xff, bytes.length & 0xff, ...bytes]);
}

export const tcpUrgentChecksum = (bytes: Uint8Array, src: string, dst: string): number => segmentSum(bytes, src, dst, 6);
export const udpDataChecksum = (bytes: Uint8Array, src: string, dst: string): number => segmentSum(bytes, src, dst, 17);
