/** The text that `bytes` are in a WHATWG encoding, unless they are malformed. It uses the platform's tables. */
export function decodeText(encoding: string, bytes: Uint8Array): string | undefined {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  try {
    // Unless it streams, Node 20 takes windows-1252 for Latin-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

const ENCODERS = new Map<string, Map<string, number[]>>();

/** The platform can only decode, so this asks it once what each byte and each pair of them is. */
function encoderOf(encoding: string): Map<string, number[]> {
  const known = ENCODERS.get(encoding);
  if (known !== undefined) return known;
  const [table, decoder] = [new Map<string, number[]>(), new TextDecoder(encoding)];
  const learn = (...bytes: number[]): boolean => {
    const text = decoder.decode(Uint8Array.from(bytes), { stream: true }) + decoder.decode();
    const isOne = [...text].length === 1 && text !== "\ufffd";
    if (isOne && !table.has(text)) table.set(text, bytes);
    return isOne;
  };
  const leads = Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => !learn(byte));
  for (const lead of leads) for (let trail = 0x40; trail < 0xff; trail++) learn(lead, trail);
  ENCODERS.set(encoding, table);
  return table;
}

/** The bytes of `text` in a WHATWG encoding of one or two bytes to a character, unless it lacks one. */
export function encodeText(encoding: string, text: string): Uint8Array | undefined {
  const table = encoderOf(encoding);
  const bytes: number[] = [];
  for (const character of text) {
    const own = table.get(character);
    if (own === undefined) return undefined;
    bytes.push(...own);
  }
  return new Uint8Array(bytes);
}
