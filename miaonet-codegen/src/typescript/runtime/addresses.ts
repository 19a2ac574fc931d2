const DOTTED = /^(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,2})\.(0|[1-9]\d{0,2})$/;

/** The bytes of an IPv4 address in dotted form, unless it is none. */
export function ipv4Octets(text: string): Uint8Array | undefined {
  const parts = DOTTED.exec(text);
  if (parts === null) return undefined;
  const octets = new Uint8Array(4);
  for (let i = 0; i < 4; i++) {
    const octet = Number(parts[i + 1]);
    if (octet > 255) return undefined;
    octets[i] = octet;
  }
  return octets;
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
  const octets = octetsOfHex(groups.map((group) => group.padStart(4, "0")).join(""));
  if (dotted !== undefined) octets.set(dotted, 12);
  return octets;
}

/** In the form of RFC 5952. */
export function ipv6Text(octets: Uint8Array): string {
  const groups: string[] = [];
  let [zeros, mostZeros, mostZerosEnd] = [0, 0, 0];
  for (let at = 0; at < 16; at += 2) {
    const group = (octets[at]! << 8) | octets[at + 1]!;
    groups.push(group.toString(16));
    zeros = group === 0 ? zeros + 1 : 0;
    if (zeros > mostZeros) [mostZeros, mostZerosEnd] = [zeros, groups.length];
  }
  if (mostZeros < 2) return groups.join(":");
  return groups.slice(0, mostZerosEnd - mostZeros).join(":") + "::" + groups.slice(mostZerosEnd).join(":");
}

export function uuidOctets(text: string): Uint8Array | undefined {
  return /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text) ? octetsOfHex(text) : undefined;
}

export function uuidText(octets: Uint8Array): string {
  let text = "";
  for (let i = 0; i < 16; i++) text += (i >= 4 && i <= 10 && i % 2 === 0 ? "-" : "") + HEX[octets[i]!]!;
  return text;
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** It takes 32 digits, with any hyphens between their pairs. */
function octetsOfHex(text: string): Uint8Array {
  // Only the letters have this bit, and their low bits count from 1.
  const digit = (at: number) => (text.charCodeAt(at) & 15) + (text.charCodeAt(at) & 0x40 ? 9 : 0);
  const octets = new Uint8Array(16);
  for (let i = 0, at = 0; i < 16; i++, at += 2) {
    if (text[at] === "-") at++;
    octets[i] = (digit(at) << 4) | digit(at + 1);
  }
  return octets;
}
