/**
 * Compares two values deeply, including the order of their keys. Functions are compared by identity. The page bundles
 * this file, so it cannot use `node:util`.
 */
export function isEqualData(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  const [entries, otherEntries] = [listEntries(a), listEntries(b)];
  return (
    Array.isArray(a) === Array.isArray(b) &&
    entries.length === otherEntries.length &&
    entries.every(([key, value], index) => {
      const [otherKey, otherValue] = otherEntries[index] ?? [];
      return isEqualData(key, otherKey) && isEqualData(value, otherValue);
    })
  );
}

function listEntries(value: object): [unknown, unknown][] {
  if (value instanceof Map || value instanceof Set) return [...value.entries()];
  if (value instanceof Date) return [[Date, value.toJSON()]];
  return value instanceof RegExp ? [[RegExp, String(value)]] : Object.entries(value);
}
