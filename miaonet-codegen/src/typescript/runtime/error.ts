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

/** Puts `label` in front of an error's path, with `indexes` in place of its `#`s. */
export function addLabel(error: WireError, label: string, indexes: number[]): void {
  for (const index of indexes) label = label.replace("#", `${index}`);
  error.path = joinPath(label, error.path);
}

/** No standard says what an engine throws then. Firefox has its own error, and the others a `RangeError`. */
function isStackOverflow(error: unknown): boolean {
  if (error instanceof RangeError) return error.message.includes("call stack");
  return error instanceof Error && error.name === "InternalError";
}

/** Completes an error that is leaving a message. */
export function placed(thrown: unknown, message: { label: string; isRegistry: boolean }): unknown {
  const error = isStackOverflow(thrown) ? new WireError("nested too deep for the stack") : thrown;
  if (error instanceof WireError) {
    if (!message.isRegistry || error.path === "") error.path = joinPath(message.label, error.path);
    const path = error.path.length > 240 ? error.path.slice(0, 80) + "..." + error.path.slice(-80) : error.path;
    error.offset = Math.max(error.offset, 0);
    error.message = `${path} at byte ${error.offset}: ${error.reason}`;
  }
  return error;
}
