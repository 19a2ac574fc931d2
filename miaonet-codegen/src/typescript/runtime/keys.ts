/** Adds `item`, and says whether it is new. */
export function addItem<T>(set: Set<T>, item: T): boolean {
  return set.size < set.add(item).size;
}

/** Adds an entry, and says whether its key is new. */
export function addEntry<K, V>(map: Map<K, V>, key: K, value: V): boolean {
  return map.size < map.set(key, value).size;
}

/** Text that two values share only if they are equal in all their parts. */
export function identity(value: unknown): string {
  if (typeof value === "string") return `"${value.length}:${value}`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : `${value as number}`;
  if (value instanceof Map || value instanceof Set) return `{${[...value].map(identity).sort().join()}}`;
  let text = "";
  if (Array.isArray(value) || value instanceof Uint8Array) {
    for (let i = 0; i < value.length; i++) text += identity(value[i]) + ",";
  } else {
    for (const name of Object.keys(value).sort()) {
      const member = (value as Record<string, unknown>)[name];
      if (member !== undefined) text += `${name}:${identity(member)},`;
    }
  }
  return `(${text})`;
}

// A `Map` tells objects apart by identity, so those with such keys have their values' identities beside them.
const IDENTITIES = new WeakMap<object, Set<string>>();

/** Notes a key of a set or a map that is being read, and says whether no equal one came before it. */
export function isNewKey(container: object, key: unknown): boolean {
  let known = IDENTITIES.get(container);
  if (known === undefined) IDENTITIES.set(container, (known = new Set()));
  return addItem(known, identity(key));
}

export function hasRepeats(container: { keys(): Iterable<unknown>; size: number }): boolean {
  return new Set([...container.keys()].map(identity)).size < container.size;
}
