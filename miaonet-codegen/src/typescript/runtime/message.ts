import { placed } from "./error.ts";
import { EXPECTED, type Expecting, Reader } from "./reader.ts";
import { Writer } from "./writer.ts";

/** A value from the start of some bytes, and how many of them it took. */
export interface WirePrefix<T> {
  value: T;
  used: number;
}

/** The object that has a generated type's name. `C` is `[]`, or holds the type's context. */
export interface WireType<T, C extends unknown[] = []> {
  readonly codec: {
    readonly label: string;
    readonly isRegistry: boolean;
    /** What tells a stream where a message ends. */
    readonly endsBy: "header" | "content" | "nothing";
    read(r: Reader, ...context: C): T;
    write(w: Writer, value: T, ...context: C): void;
  };
}

// One reader and one writer serve every call, except those that a hook makes meanwhile.
const SHARED_READER = new Reader();
let idleWriter: Writer | undefined;

/** The most room that the idle writer keeps. */
const MOST_KEPT = 1 << 20;

/** The `data` of a WebSocket's message passes the compiler, whatever it is. Unlike `instanceof`, this spans realms. */
export function requireBytes(bytes: Uint8Array): void {
  if (bytes.BYTES_PER_ELEMENT !== 1) throw new TypeError("expected a Uint8Array: try `new Uint8Array(arrayBuffer)`");
}

export function openReader(bytes: Uint8Array, expecting: Expecting): Reader {
  requireBytes(bytes);
  return (SHARED_READER.isOpen ? new Reader() : SHARED_READER).open(bytes, expecting);
}

export function wireDecode<T, C extends unknown[]>({ codec }: WireType<T, C>, bytes: Uint8Array, ...context: C): T {
  const r = openReader(bytes, "none");
  try {
    const value = codec.read(r, ...context);
    r.checkEmpty("");
    r.close();
    return value;
  } catch (error) {
    r.close();
    throw placed(error, codec);
  }
}

export function wireDecodePrefix<T, C extends unknown[]>(
  { codec }: WireType<T, C>,
  bytes: Uint8Array,
  ...context: C
): WirePrefix<T> | null {
  const r = openReader(bytes, "incomplete");
  try {
    return { value: codec.read(r, ...context), used: r.at };
  } catch (error) {
    if (error === EXPECTED) return null;
    throw placed(error, codec);
  } finally {
    r.close();
  }
}

export function wireEncode<T, C extends unknown[]>({ codec }: WireType<T, C>, value: T, w: Writer, ...context: C): void {
  const start = w.open();
  try {
    codec.write(w, value, ...context);
    w.close();
  } catch (error) {
    w.abandon(start);
    throw placed(error, codec);
  }
}

export function wireBytes<T, C extends unknown[]>(type: WireType<T, C>, value: T, ...context: C): Uint8Array<ArrayBuffer> {
  const w = idleWriter ?? new Writer();
  idleWriter = undefined;
  wireEncode(type, value, w, ...context);
  const bytes = w.buffer.slice(0, w.at);
  w.reset();
  if (w.buffer.length <= MOST_KEPT) idleWriter = w;
  return bytes;
}
