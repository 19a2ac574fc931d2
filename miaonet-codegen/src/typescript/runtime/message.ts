import { placed } from "./error.ts";
import { Reader } from "./reader.ts";
import { Writer } from "./writer.ts";

/** A value from the start of some bytes, and how many of them it took. */
export interface WirePrefix<T> {
  value: T;
  used: number;
}

// One reader and one writer serve every call, except those that a hook makes meanwhile.
const SHARED_READER = new Reader();
let idleWriter: Writer | undefined;

/** How many more bytes the latest prefix needed, if it was incomplete. */
export let lastNeeded = 0;

/** The most room that the idle writer keeps. */
const MOST_KEPT = 1 << 20;

export function wireDecode<T, C>(bytes: Uint8Array, read: (r: Reader, context: C) => T, label: string, isRegistry: boolean, context: C): T {
  const r = (SHARED_READER.isOpen ? new Reader() : SHARED_READER).open(bytes, false);
  try {
    const value = read(r, context);
    r.checkEmpty("");
    r.close();
    return value;
  } catch (error) {
    r.close();
    throw placed(error, label, isRegistry);
  }
}

export function wireDecodePrefix<T, C>(bytes: Uint8Array, read: (r: Reader, context: C) => T, label: string, isRegistry: boolean, context: C): WirePrefix<T> | null {
  const r = (SHARED_READER.isOpen ? new Reader() : SHARED_READER).open(bytes, true);
  try {
    return { value: read(r, context), used: r.at };
  } catch (error) {
    lastNeeded = r.needed;
    return r.prefixError(error, label, isRegistry);
  } finally {
    r.close();
  }
}

export function wireEncode<T, C>(value: T, w: Writer, write: (w: Writer, value: T, context: C) => void, label: string, isRegistry: boolean, context: C): void {
  const start = w.open();
  try {
    write(w, value, context);
    w.close();
  } catch (error) {
    w.abandon(start);
    throw placed(error, label, isRegistry);
  }
}

export function wireBytes<T, C>(value: T, write: (w: Writer, value: T, context: C) => void, label: string, isRegistry: boolean, context: C): Uint8Array<ArrayBuffer> {
  const w = idleWriter ?? new Writer();
  idleWriter = undefined;
  wireEncode(value, w, write, label, isRegistry, context);
  const bytes = w.buffer.slice(0, w.at);
  w.reset();
  if (w.buffer.length <= MOST_KEPT) idleWriter = w;
  return bytes;
}
