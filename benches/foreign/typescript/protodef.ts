// The same workloads for ProtoDef, compiled.

import { createRequire } from "node:module";

/** The package's own types lack `read` and `write`. */
interface Compiled {
  read(bytes: Buffer, at: number, type: string): { value: unknown };
  write(value: unknown, bytes: Buffer, at: number, type: string): number;
}
interface Compiler {
  addTypesToCompile(types: object): void;
  compileProtoDefSync(): Compiled;
}

const record = (fields: object) => ["container", Object.entries(fields).map(([name, type]: [string, unknown]) => ({ name, type }))];
const list = (countType: string, type: unknown) => ["array", { countType, type }];
const array = (count: number, type: unknown) => ["array", { count, type }];
const when = (compareTo: string, value: number, type: unknown) => ["switch", { compareTo, fields: { [value]: type }, default: "void" }];
const bits = (sizes: Record<string, number>) => ["bitfield", Object.entries(sizes).map(([name, size]) => ({ name, size, signed: false }))];

export function compileProtoDef(): Compiled {
  const protodef = createRequire(import.meta.url)("protodef") as { Compiler: { ProtoDefCompiler: new () => Compiler } };
  const compiler = new protodef.Compiler.ProtoDefCompiler();
  compiler.addTypesToCompile({
    text: ["pstring", { countType: "lu16" }],
    pair: record({ x: "lf32", y: "lf32" }),
    frame: record({
      position: "pair",
      animationFrame: "lu16",
      animationId: "lu16",
      scale: "pair",
      flags: "lu16",
      dashes: when("flags & 8", 8, "u8"),
    }),
    player: record({
      has: bits({ unused: 6, state: 1, graphics: 1 }),
      graphics: when("has/graphics", 1, array(4, record({ length: "u8", color: "li32" }))),
      state: when("has/state", 1, record({ position: "pair", dashes: "u8", timeRate: "lf32", sprite: "u8", dead: "bool" })),
      channel: "li32",
      id: "li32",
      name: "text",
      map: "text",
      side: "u8",
      room: "text",
    }),
    roster: record({
      id: "li32",
      name: "text",
      channels: list("lu16", record({ id: "li32", name: "text" })),
      players: list("lu16", "player"),
    }),
    mesh: record({ triangles: list("u32", array(12, "f32")) }),
  });
  return compiler.compileProtoDefSync();
}
