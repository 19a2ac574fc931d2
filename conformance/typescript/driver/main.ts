// `node main.js SUITE CASES_FOLDER` answers each case of a suite.

import { existsSync, readFileSync } from "node:fs";
import { type Definition, Notation, hex, unhex } from "./notation.js";

interface Generated {
  decode(bytes: Uint8Array, context: unknown): unknown;
  decodePrefix(bytes: Uint8Array, context: unknown): { value: unknown; used: number } | null;
  toBytes(value: unknown, context: unknown): Uint8Array;
}
type Failure = Error & { offset: number; path: string; reason: string };

const [suite, folder] = process.argv.slice(2);
const { roots, types } = JSON.parse(readFileSync(`${folder}/${suite}.types.json`, "utf8")) as { roots: Record<string, number>; types: Definition[] };
const generated = (await import(`../generated/${suite}.js`)) as Record<string, Generated> & { WireError: new () => Failure };
const hooksFile = new URL(`../generated/${suite}.hooks.js`, import.meta.url);
const hooks = (existsSync(hooksFile) ? await import(hooksFile.href) : {}) as Record<string, new () => unknown>;
const notation = new Notation(types);
let [decoding, encoding]: unknown[] = [];

function encoded(root: Generated, value: unknown): string {
  try {
    return "b" + hex(root.toBytes(value, encoding));
  } catch (error) {
    if (error instanceof generated.WireError) return "refused";
    throw error;
  }
}

function answer(name: string, context: string, operation: string, input: string[]): string {
  const [root, type] = [generated[name]!, { derived: roots[name]! }];
  const Context = hooks[types[type.derived]!.context?.split("::").pop() ?? ""];
  if (context === "new") [decoding, encoding] = [Context && new Context(), Context && new Context()];
  if (operation === "encode") return "bytes b" + hex(root.toBytes(notation.parse(type, input.reverse()), encoding));
  // The bytes are part of a larger buffer, as those of a socket often are.
  const bytes = unhex(`ee${input[0]!.slice(1)}ee`).subarray(1, -1);
  const prefix = operation === "prefix" ? root.decodePrefix(bytes, decoding) : { value: root.decode(bytes, decoding), used: bytes.length };
  if (prefix === null) return "incomplete";
  // A value must not share the input.
  bytes.fill(0xdd);
  const words = ["value", `${prefix.used}`, encoded(root, prefix.value)];
  notation.print(type, prefix.value, words);
  return words.join(" ");
}

const lines = readFileSync(`${folder}/${suite}.cases`, "utf8").split("\n").filter(Boolean);
const answers = lines.map((line) => {
  const [id, name, context, operation, ...input] = line.split(" ");
  try {
    return `${id} ${answer(name!, context!, operation!, input)}\n`;
  } catch (error) {
    return error instanceof generated.WireError ? `${id} error ${error.offset} ${error.path || "-"} ${error.reason}\n` : `${id} crash ${String(error)}\n`;
  }
});
process.stdout.write(answers.join(""));
