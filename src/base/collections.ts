/** The value under `key`, made and kept on first use. */
export function lookUp<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  create: () => NoInfer<V>,
): V {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

export type Group<T> = [T, ...T[]];

/** Items with the same key, together, in the order in which the keys first appear. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Group<T>[] {
  const groups = new Map<string, T[]>();
  for (const item of items) lookUp(groups, keyOf(item), () => []).push(item);
  return [...groups.values()] as Group<T>[];
}

/** As `groupBy`, with the largest group first. */
export function groupsBySize<T>(items: readonly T[], keyOf: (item: T) => string): Group<T>[] {
  return groupBy(items, keyOf).sort((a, b) => b.length - a.length);
}

export function sum(amounts: Iterable<number>): number;
export function sum<T>(items: Iterable<T>, amountOf: (item: T) => number): number;
export function sum<T>(items: Iterable<T>, amountOf: (item: T) => number = Number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}
