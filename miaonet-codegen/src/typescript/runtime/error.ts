/** Bytes that are malformed or incomplete, or a value that cannot be sent. A hook throws `new WireError(reason)`. */
export class WireError extends Error {
  /** The cause, without its place. */
  readonly reason: string;
  /** The field at fault, in Rust's names, starting with the outermost type or, in a registry, the packet. */
  path: string;
  /** The position of the fault, in bytes from the start of the message. */
  offset: number;
  /** If the input ended early, the least number of further bytes that could complete it; otherwise 0. */
  readonly needed: number;

  constructor(reason: string, path = "", offset = -1, needed = 0) {
    super(reason);
    this.name = "WireError";
    this.reason = reason;
    this.path = path;
    this.offset = offset;
    this.needed = needed;
  }
}

function joinPath(outer: string, inner: string): string {
  return outer === "" || inner === "" || inner.startsWith("[") ? outer + inner : outer + "." + inner;
}

/** Completes an error that is leaving the message `label`. */
export function placed(error: unknown, label: string, isRegistry: boolean): unknown {
  if (error instanceof WireError) {
    if (!isRegistry || error.path === "") error.path = joinPath(label, error.path);
    const path = error.path.length > 240 ? error.path.slice(0, 80) + "…" + error.path.slice(-80) : error.path;
    error.offset = Math.max(error.offset, 0);
    error.message = `${path} at byte ${error.offset}: ${error.reason}`;
  }
  return error;
}

/** Puts `label` in front of an error's path, with `indexes` in place of its `#`s. */
export function within(error: unknown, offset: number, label: string, ...indexes: number[]): unknown {
  if (error instanceof WireError) {
    let next = 0;
    error.path = joinPath(label.replace(/#/g, () => `${indexes[next++]}`), error.path);
    if (error.offset < 0) error.offset = offset;
  }
  return error;
}
