const UTF8_DECODER = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
export const UTF8_ENCODER = new TextEncoder();
export const LONE_SURROGATE = /\p{Surrogate}/u;

/** Up to this many bytes, a loop beats the call to `TextDecoder`. */
export const SHORT_TEXT = 64;

// An array for each length, so that one call makes a flat string.
const SHORT_UNITS = Array.from({ length: SHORT_TEXT + 1 }, (_, length) => Array.from({ length }, () => 0));
const WIDE_UNITS = new Uint16Array(SHORT_TEXT);
const fromUnits = String.fromCharCode;

export function textOfUtf8(bytes: Uint8Array, at: number, length: number): string | undefined {
  if (length > SHORT_TEXT) return textOfLongUtf8(bytes, at, at + length);
  const units = SHORT_UNITS[length]!;
  let all = 0;
  for (let i = 0; i < length; i++) all |= units[i] = bytes[at + i]!;
  return all < 0x80 ? fromUnits.apply(null, units) : textOfShortUtf8(bytes, at, at + length);
}

/** It takes the forms of one to three bytes, and leaves all else to the platform. */
function textOfShortUtf8(bytes: Uint8Array, start: number, end: number): string | undefined {
  let count = 0;
  for (let at = start; at < end; count++) {
    let unit = bytes[at++]!;
    if (unit >= 0xe0 && unit < 0xf0 && at + 2 <= end && (bytes[at]! & 0xc0) === 0x80 && (bytes[at + 1]! & 0xc0) === 0x80) {
      unit = ((unit & 15) << 12) | ((bytes[at]! & 63) << 6) | (bytes[at + 1]! & 63);
      if (unit < 0x800 || (unit & 0xf800) === 0xd800) return undefined;
      at += 2;
    } else if (unit >= 0xc2 && unit < 0xe0 && at < end && (bytes[at]! & 0xc0) === 0x80) {
      unit = ((unit & 31) << 6) | (bytes[at++]! & 63);
    } else if (unit >= 0x80) {
      return textOfLongUtf8(bytes, start, end);
    }
    WIDE_UNITS[count] = unit;
  }
  const units = SHORT_UNITS[count]!;
  for (let i = 0; i < count; i++) units[i] = WIDE_UNITS[i]!;
  return fromUnits.apply(null, units);
}

function textOfLongUtf8(bytes: Uint8Array, start: number, end: number): string | undefined {
  // Browsers refuse to decode shared memory.
  const own = bytes.buffer instanceof ArrayBuffer ? bytes.subarray(start, end) : new Uint8Array(bytes.subarray(start, end));
  try {
    return UTF8_DECODER.decode(own);
  } catch {
    return undefined;
  }
}

export function utf8Length(text: string): number {
  let length = text.length;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit >= 0x80) length += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return length;
}
