/** Browsers have the same tables as Rust. Node's differ in a few characters. */
export function decodeAs(encoding: string, bytes: Uint8Array): string | undefined {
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

export function encodeAs(encoding: string, text: string): Uint8Array | undefined {
  const table = encoderOf(encoding);
  const parts = [...text].map((character) => table.get(character));
  return parts.includes(undefined) ? undefined : Uint8Array.from(parts.flatMap((part) => part!));
}
