export const NO_BYTES: Uint8Array = new Uint8Array(0);

// Floats pass through these, which is faster than making a `DataView` for each message.
export const F32 = new Float32Array(1);
export const F32_BITS = new Int32Array(F32.buffer);
export const F64 = new Float64Array(1);
export const F64_BITS = new BigInt64Array(F64.buffer);

export function bitsOf32(value: number): number {
  F32[0] = value;
  return F32_BITS[0]!;
}

export function floatOf32(bits: number): number {
  F32_BITS[0] = bits;
  return F32[0]!;
}

export function bitsOf64(value: number): bigint {
  F64[0] = value;
  return F64_BITS[0]!;
}

export function floatOf64(bits: bigint): number {
  F64_BITS[0] = bits;
  return F64[0]!;
}

/** The nearest whole number, with ties to even. */
export function roundEven(value: number): number {
  const up = Math.round(value);
  return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

export function utf8Length(text: string): number {
  let length = text.length;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit >= 0x80) length += unit < 0x800 || (unit & 0xf800) === 0xd800 ? 1 : 2;
  }
  return length;
}

/** Text that two values share only if they are equal in all their parts. */
export function identity(value: unknown): string {
  if (typeof value === "string") return `"${value.length}:${value}`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : `${value as number}`;
  if (value instanceof Map || value instanceof Set) return `{${[...value].map(identity).sort().join()}}`;
  if (value instanceof Uint8Array) return `[${value.join()}]`;
  if (Array.isArray(value)) return `[${value.map(identity).join()}]`;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `(${members.map(([name, member]) => name + ":" + identity(member)).sort().join()})`;
}

// A `Map` tells objects apart by identity, so those with such keys have their values' identities beside them.
const IDENTITIES = new WeakMap<object, Set<string>>();

/** Notes a key of a set or a map that is being read, and says whether no equal one came before it. */
export function isNewKey(container: object, key: unknown): boolean {
  let known = IDENTITIES.get(container);
  if (known === undefined) IDENTITIES.set(container, (known = new Set()));
  return known.size < known.add(identity(key)).size;
}

export function hasRepeats(container: { keys(): Iterable<unknown>; size: number }): boolean {
  return new Set([...container.keys()].map(identity)).size < container.size;
}

/** The bytes of an IPv4 address in dotted form, unless it is none. */
export function ipv4Octets(text: string): Uint8Array | undefined {
  const parts = typeof text === "string" ? text.split(".") : [];
  const isOctet = (part: string) => /^(0|[1-9]\d{0,2})$/.test(part) && +part < 256;
  return parts.length === 4 && parts.every(isOctet) ? Uint8Array.from(parts, (part) => +part) : undefined;
}

export function ipv6Octets(text: string): Uint8Array | undefined {
  if (typeof text !== "string") return undefined;
  const dotted = ipv4Octets(text.slice(text.lastIndexOf(":") + 1));
  const plain = dotted === undefined ? text : text.slice(0, text.lastIndexOf(":") + 1) + "0:0";
  const [head = [], tail, extra] = plain.split("::").map((half) => (half === "" ? [] : half.split(":")));
  const missing = 8 - head.length - (tail?.length ?? 0);
  if (extra !== undefined || (tail === undefined ? missing !== 0 : missing < 1)) return undefined;
  const groups = [...head, ...new Array<string>(missing).fill("0"), ...(tail ?? [])];
  if (!groups.every((group) => /^[0-9a-f]{1,4}$/i.test(group))) return undefined;
  const octets = fromHex(groups.map((group) => group.padStart(4, "0")).join(""));
  if (dotted !== undefined) octets.set(dotted, 12);
  return octets;
}

/** In the form of RFC 5952. */
export function ipv6Text(octets: Uint8Array): string {
  const text = toHex(octets).replace(/0{0,3}(.{1,4}?)(?=(?:.{4})*$)/g, ":$1") + ":";
  const longest = (text.match(/(?::0){2,}:/g) ?? []).reduce((best, run) => (run.length > best.length ? run : best), "");
  return (longest === "" ? text : text.replace(longest, "::")).replace(/^:(?!:)|(?<!:):$/g, "");
}

export function uuidOctets(text: string): Uint8Array | undefined {
  const isUuid = typeof text === "string" && /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
  return isUuid ? fromHex(text.replace(/-/g, "")) : undefined;
}

export function uuidText(octets: Uint8Array): string {
  return toHex(octets).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

function toHex(bytes: Uint8Array): string {
  return bytes.reduce((text, byte) => text + HEX[byte]!, "");
}

function fromHex(digits: string): Uint8Array {
  const bytes = new Uint8Array(digits.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = parseInt(digits.slice(2 * i, 2 * i + 2), 16);
  return bytes;
}
