import { lookUp } from '../base/collections.ts';

/** Beyond this many, a sample of the splits stands for them all. It covers 6 trials against 6. */
const MAX_SPLITS = 1000;

const completeLists = new Map<string, number[][]>();

/** A whole number from 0 to `below` - 1. */
export type Draw = (below: number) => number;

/**
 * The ways to deal a group's trials into a baseline and a current side, each as the positions of the
 * current side. The first is the real one, in which the current side is the last `current` trials.
 */
export function listSplits(baseline: number, current: number, draw: Draw): number[][] {
  const total = baseline + current;
  const positions = Array.from({ length: total }, (_, at) => total - 1 - at);
  if (countSplits(total, current) <= MAX_SPLITS) {
    const key = `${current} of ${total}`;
    return lookUp(completeLists, key, () => combinations(positions, current));
  }

  const splits = [positions.slice(0, current)];
  while (splits.length < MAX_SPLITS) {
    for (let at = 0; at < current; at++) {
      const other = at + draw(total - at);
      [positions[at], positions[other]] = [positions[other] ?? 0, positions[at] ?? 0];
    }
    splits.push(positions.slice(0, current));
  }
  return splits;
}

function countSplits(total: number, chosen: number): number {
  let count = 1;
  for (let step = 1; step <= chosen; step++) count = (count * (total - chosen + step)) / step;
  return count;
}

function combinations(items: number[], size: number): number[][] {
  const all: number[][] = [];
  const extend = (chosen: number[], from: number): void => {
    if (chosen.length === size) all.push(chosen);
    else {
      const last = items.length - (size - chosen.length);
      for (let at = from; at <= last; at++) extend([...chosen, items[at] ?? 0], at + 1);
    }
  };
  extend([], 0);
  return all;
}
