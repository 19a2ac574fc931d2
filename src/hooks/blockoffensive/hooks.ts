// What is Rust code in the declaration of BlockOffensive. This file is yours: it is written once, and never replaced.

import * as wire from "./blockoffensive.js";

function refuseRepeats(keys: string[]): void {
  const seen = new Set<string>();
  for (const key of keys) {
    if (seen.size === seen.add(key).size) throw new wire.WireError(`duplicate key ${JSON.stringify(key)}`);
  }
}

export function validateCsGameWeaponData(value: wire.CSGameWeaponData): void {
  refuseRepeats(value.weaponDataMap.map(([player]) => player.toLowerCase()));
}

export function validateCompound(compound: wire.Compound): void {
  refuseRepeats(compound.value.map((entry) => entry.item1));
}

export function validateWeaponData(value: wire.WeaponData): void {
  refuseRepeats(value.weaponData.map(([kind]) => kind));
}
