/** `Map.groupBy`, typed so that every group has a first item. */
export function groupBy<Item, Key>(items: Iterable<Item>, getKey: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  return Map.groupBy(items, getKey) as Map<Key, [Item, ...Item[]]>;
}

/** The first item of each key, in order. */
export function deduplicateBy<Item>(items: Iterable<Item>, getKey: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return [...items].filter((item) => seen.size < seen.add(getKey(item)).size);
}

export function deduplicate<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function sumBy<Item>(items: readonly Item[], getValue: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + getValue(item), 0);
}

/** The number of leading `items` that pass `predicate`, by binary search. No later item may pass it. */
export function countWhile<Item>(items: readonly Item[], predicate: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (predicate(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** `Map#getOrInsertComputed`, which Node 24, the runtime of the Action, does not have. */
export function getOrCompute<Key, Value>(store: Store<Key, Value>, key: Key, compute: (key: Key) => Value): Value {
  const cached = store.get(key);
  if (cached !== undefined || store.has(key)) return cached as Value;
  const value = compute(key);
  store.set(key, value);
  return value;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at `key`, a path of own properties in parsed `data`, or `undefined`. */
export function getValueAtPath(data: unknown, key: readonly (string | number)[]): unknown {
  let value = data;
  for (const part of key) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, part)) return undefined;
    value = (value as Record<string | number, unknown>)[part];
  }
  return value;
}

/** Objects merge by key. Any other value of `override`, including a list, replaces that of `base`. `null` does not. */
export function mergeValues(base: unknown, override: unknown): unknown {
  if (!isRecord(base) || !isRecord(override)) return override ?? base;
  const merged = Object.entries(override).map(([key, value]) => [key, mergeValues(getValueAtPath(base, [key]), value)]);
  return { ...base, ...Object.fromEntries(merged) };
}
