// The cases' notation for values, to and from generated ones, by the types that the oracle describes.

type Int = { bits: number; signed: boolean };
export type Type =
  | "bool"
  | "text"
  | "char"
  | { int: Int }
  | { non_zero: Int }
  | { float: number }
  | { address: string }
  | { list: Type }
  | { array: [number, Type] }
  | { set: Type }
  | { map: [Type, Type] }
  | { tuple: Type[] }
  | { option: Type }
  | { derived: number }
  | { foreign: string };
type Member = { name: string; type: Type };
export type Definition = { context: string | null; kind: string; members: Member[]; variants: { name: string; members: Member[] }[] };
type Members = Record<string, unknown>;

const INHERITED = new Set(Object.getOwnPropertyNames(Object.prototype));
const KNOWN_NAMES = new WeakMap<Member[], string[]>();

/** What docs/typescript.md says that members are called. */
function namesOf(members: Member[], isVariant: boolean): string[] {
  const known = KNOWN_NAMES.get(members);
  if (known !== undefined) return known;
  const taken = new Set(isVariant ? ["kind"] : []);
  const names = members.map(({ name, type }) => {
    const ascii = [...name].map((c) => (c < "\x80" ? c : `_u${c.codePointAt(0)!.toString(16)}_`)).join("");
    const words = ascii.replace(/([a-z]\d*)([A-Z])|([A-Z]\d*)([A-Z][a-z])/g, "$1$3_$2$4").toLowerCase().split("_").filter(Boolean);
    let camel = words.map((word, index) => (index === 0 ? word : word[0]!.toUpperCase() + word.slice(1))).join("");
    if (!/^[a-z]/.test(camel)) camel = "n" + camel;
    if (isOption(type) && INHERITED.has(camel)) camel += "_";
    let own = camel;
    for (let count = 1; taken.has(own); count++) own = `${camel}_${count === 1 ? "" : count}`;
    taken.add(own);
    return own;
  });
  KNOWN_NAMES.set(members, names);
  return names;
}

function isOption(type: Type): boolean {
  return typeof type === "object" && "option" in type;
}

function itemOf(type: Type): Type | undefined {
  return typeof type === "string" ? undefined : "list" in type ? type.list : "array" in type ? type.array[1] : undefined;
}

function isByte(type: Type): boolean {
  const int = typeof type === "string" ? undefined : "int" in type ? type.int : "non_zero" in type ? type.non_zero : undefined;
  return int?.bits === 8 && !int.signed;
}

export const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
export const unhex = (digits: string): Uint8Array => new Uint8Array(Buffer.from(digits, "hex"));

function addressText(kind: string, digits: string): unknown {
  const dotted = unhex(digits.slice(0, 8)).join(".");
  if (kind === "ipv4") return dotted;
  if (kind === "socket_v4") return { address: dotted, port: parseInt(digits.slice(8), 16) };
  return kind === "ipv6" ? digits.match(/.{4}/g)!.join(":") : digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function addressDigits(kind: string, value: unknown): string {
  if (kind === "socket_v4") {
    const { address, port } = value as { address: string; port: number };
    return addressDigits("ipv4", address) + port.toString(16).padStart(4, "0");
  }
  const text = value as string;
  if (kind === "ipv4") return hex(Uint8Array.from(text.split("."), Number));
  if (kind === "uuid") return text.replace(/-/g, "");
  // The platform writes the same canonical form.
  if (new URL(`http://[${text}]`).hostname !== `[${text}]`) throw new Error(`${text} is not in the form of RFC 5952`);
  const [head = "", tail = ""] = text.split("::").map((half) => half.split(":").map((group) => group && group.padStart(4, "0")).join(""));
  return head.padEnd(32 - tail.length, "0") + tail;
}

export class Notation {
  private readonly types: Definition[];

  constructor(types: Definition[]) {
    this.types = types;
  }

  /** Takes one value from the end of `words`, which are reversed. */
  parse(type: Type, words: string[]): unknown {
    const word = words.pop()!;
    const until = <T>(end: string, next: (index: number) => T): T[] => {
      const all: T[] = [];
      while (words.at(-1) !== end) all.push(next(all.length));
      words.pop();
      return all;
    };
    const record = (members: Member[], isVariant: boolean): Members =>
      Object.fromEntries(until(")", (index) => [namesOf(members, isVariant)[index]!, this.parse(members[index]!.type, words)]));
    if (type === "bool") return word === "true";
    if (type === "char") return Number(word);
    if (word.startsWith("b") && (type === "text" || itemOf(type) !== undefined)) return unhex(word.slice(1));
    if (type === "text") return Buffer.from(word.slice(1), "hex").swap16().toString("utf16le");
    if ("int" in type || "non_zero" in type) return ("int" in type ? type.int : type.non_zero).bits >= 64 ? BigInt(word) : Number(word);
    if ("float" in type) return type.float === 32 ? Buffer.from(word.slice(1), "hex").readFloatBE() : Buffer.from(word.slice(1), "hex").readDoubleBE();
    if ("address" in type) return addressText(type.address, word.slice(1));
    if ("set" in type) return new Set(until(">", () => this.parse(type.set, words)));
    if ("map" in type) return new Map(until("}", () => [this.parse(type.map[0], words), this.parse(type.map[1], words)] as const));
    if ("foreign" in type) return { seconds: until(")", () => Number(words.pop()))[0] };
    if ("tuple" in type) {
      const members = until(")", (index) => this.parse(type.tuple[index]!, words));
      return members.length === 0 ? null : members;
    }
    if ("option" in type) {
      if (word === "none") return undefined;
      return isOption(type.option) ? { some: this.parse(type.option, words) } : this.parse(type.option, words);
    }
    if (!("derived" in type)) return until("]", () => this.parse(itemOf(type)!, words));
    const { kind, members, variants } = this.types[type.derived]!;
    if (kind === "record") return record(members, false);
    if (kind === "flags") return Object.values(record(members, false))[0];
    const variant = variants[parseInt(word.slice(1))]!;
    words.pop();
    const own = record(variant.members, true);
    return kind === "enum" ? variant.name : { kind: variant.name, ...own };
  }

  /** Adds the words of `value` to `out`. */
  print(type: Type, value: unknown, out: string[]): void {
    const each = (open: string, parts: Iterable<[Type, unknown]>, close: string): void => {
      out.push(open);
      for (const [own, part] of parts) this.print(own, part, out);
      out.push(close);
    };
    const record = (members: Member[], isVariant: boolean): void =>
      each("(", members.map((member, index) => [member.type, (value as Members)[namesOf(members, isVariant)[index]!]]), ")");
    const item = itemOf(type);
    if (value instanceof Uint8Array && (type === "text" || (item !== undefined && isByte(item)))) out.push("b" + hex(value));
    else if (type === "text") out.push("s" + Buffer.from(value as string, "utf16le").swap16().toString("hex"));
    else if (typeof type === "string") out.push(String(value));
    else if ("int" in type || "non_zero" in type) out.push(Object.is(value, -0) ? "-0" : String(value));
    else if ("float" in type) {
      const bytes = Buffer.alloc(type.float / 8);
      if (type.float === 32) bytes.writeFloatBE(value as number);
      else bytes.writeDoubleBE(value as number);
      out.push((type.float === 32 ? "f" : "d") + bytes.toString("hex"));
    } else if ("address" in type) out.push("b" + addressDigits(type.address, value));
    else if ("set" in type) each("<", [...(value as Set<unknown>)].map((part) => [type.set, part]), ">");
    else if ("map" in type) each("{", [...(value as Map<unknown, unknown>)].flat().map((part, index) => [type.map[index % 2]!, part]), "}");
    else if ("foreign" in type) out.push("(", String((value as Members)["seconds"]), ")");
    else if ("tuple" in type) each("(", type.tuple.map((own, index) => [own, (value as unknown[])[index]]), ")");
    else if ("option" in type) {
      out.push(value === undefined ? "none" : "some");
      if (value !== undefined) this.print(type.option, isOption(type.option) ? (value as Members)["some"] : value, out);
    } else if (!("derived" in type)) each("[", (value as unknown[]).map((part) => [item!, part]), "]");
    else {
      const { kind, members, variants } = this.types[type.derived]!;
      if (kind === "record") return record(members, false);
      if (kind === "flags") return each("(", [[members[0]!.type, value]], ")");
      const index = variants.findIndex(({ name }) => name === (kind === "enum" ? value : (value as Members)["kind"]));
      out.push(`#${index}`);
      record(variants[index]!.members, true);
    }
  }
}
