import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';

const generator = mersenne(2026);

export const pick = <T>(items: readonly T[]) => items[uniformInt(generator, 0, items.length - 1)]!;

export const happens = (chance: number) => uniformInt(generator, 0, 999_999) < chance * 1e6;

export function shuffled<T>(items: readonly T[]) {
  const rest = [...items];
  return items.map(() => rest.splice(uniformInt(generator, 0, rest.length - 1), 1)[0]!);
}
