// What is Rust code in the declaration of MiaoNet 0.5. This file is yours: it is written once, and never replaced.

import * as wire from "./miaonet_v05.js";

const MAX_NEW_STRINGS = 4096;
const MAX_NEW_BYTES = 1 << 20;

/** What every pool starts with, from ID 1: the empty string, the animations and the sounds. */
const KNOWN = [
  "", "idle", "runSlow_carry", "fallSlow_carry", "pickUp", "throw", "idleA", "idleB", "idleC", "lookUp", "runSlow",
  "runStumble", "dreamDashIn", "dreamDashOut", "fallSlow", "fallFast", "tiredStill", "climbLookBackStart",
  "climbPush", "climbPull", "fallPose", "faint", "flip", "deadside", "deadup", "deaddown", "startStarFly", "fall",
  "bigFallRecover", "sleep", "bagdown", "asleep", "wakeUp", "halfWakeUp", "starMorph", "carryTheoCollapse",
  "tentacle_grab", "sitDown", "launchRecover", "idle_carry", "jumpSlow_carry", "walk", "push", "runFast", "runWind",
  "dash", "dreamDashLoop", "slide", "jumpSlow", "jumpFast", "tired", "wallslide", "climbLookBack", "climbup",
  "duck", "edge", "edgeBack", "fainted", "skid", "dangling", "swimIdle", "swimUp", "swimDown", "starFly", "bubble",
  "bigFall", "spin", "shaking", "hug", "starMorphIdle", "carryTheoWalk", "tentacle_grabbed", "tentacle_pull",
  "tentacle_dangling", "launch", "footstep", "landing", "jump", "jump_assisted", "jump_wall_right",
  "jump_wall_left", "jump_climb_left", "jump_climb_right", "jump_super", "jump_superwall", "jump_superslide",
  "jump_special", "jump_dreamblock", "grab", "grab_letgo", "handhold", "stand", "climb_loop", "climb_ledge",
  "dash_red_left", "dash_red_right", "dash_pink_left", "dash_pink_right", "core_hair_charged", "predeath", "death",
  "revive", "campfire_sit", "campfire_stand", "dreamblock_enter", "dreamblock_travel", "dreamblock_exit",
  "mirrortemple_big_landing", "crystaltheo_lift", "crystaltheo_throw", "theo_collapse", "summit_flytonext",
  "summit_areastart", "summit_sit", "idle_scratch", "idle_sneeze", "idle_crackknuckles", "backpack_drop",
  "water_in", "water_out", "water_dash_in", "water_dash_out", "water_dash_gen", "water_move_shallow",
  "water_move_general", "energy_out_loop", "energy_recharged", "/game/general/assist_screenbottom",
  "/MiaoNet/player/revive", "/game/general/thing_booped", "surface_index",
];

/** The strings that one direction of a connection has defined. */
export class StringPool {
  readonly texts = [...KNOWN];
  readonly ids = new Map(KNOWN.map((text, index) => [text, index + 1]));
  private newBytes = 0;

  get nextId(): number {
    return this.texts.length + 1;
  }

  define(text: string): void {
    const length = new TextEncoder().encode(text).length;
    if (this.texts.length - KNOWN.length === MAX_NEW_STRINGS) throw new wire.WireError("the string pool is full: it takes 4,096 new strings");
    if (this.newBytes + length > MAX_NEW_BYTES) throw new wire.WireError("the string pool is full: it takes 1 MiB of new text");
    this.newBytes += length;
    if (!this.ids.has(text)) this.ids.set(text, this.nextId);
    this.texts.push(text);
  }
}

export function decodePooled(r: wire.Reader, pool: StringPool): string {
  const { id, text } = r.read(wire.PooledString);
  const known = pool.texts[id - 1];
  if (known !== undefined) {
    if (text !== undefined && text !== known) throw new wire.WireError(`string ${id} has another text`);
    return known;
  }
  if (text === undefined) throw new wire.WireError(`string ${id} was never defined`);
  if (id !== pool.nextId) throw new wire.WireError(`string ${id} is defined before string ${pool.nextId}`);
  pool.define(text);
  return text;
}

export function encodePooled(w: wire.Writer, text: string, pool: StringPool): void {
  const id = pool.ids.get(text);
  if (id !== undefined) return w.write(wire.PooledString, { id });
  w.write(wire.PooledString, { id: pool.nextId, text });
  pool.define(text);
}

export function validatePlayerFrame(frame: wire.PlayerFrame): void {
  if (frame.followers !== undefined && frame.followerDeltas !== undefined) {
    throw new wire.WireError("a frame has `followers` or `follower_deltas`, never both");
  }
}

export function validateChatMessage(message: wire.ChatMessage): void {
  if (message.type.kind !== "Server" && message.sourcePlayer === undefined) {
    throw new wire.WireError("only a message of the type `Server` may have no `source_player`");
  }
}
