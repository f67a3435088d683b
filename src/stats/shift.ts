import { sum } from '../base/collections.ts';

/** One side of a comparison: the mean of its known values, and how many there are. */
export interface Side {
  mean: number;
  count: number;
}

export interface Shift {
  before: Side;
  after: Side;
}

/** Null values are unknown. A side without a known value has a count of 0, and a mean of 0. */
export function sideOf(values: readonly (number | null)[]): Side {
  let [sum, count] = [0, 0];
  for (const value of values) {
    if (value === null) continue;
    sum += value;
    count++;
  }
  return { mean: count === 0 ? 0 : sum / count, count };
}

/** Every group counts alike, however many trials it has, so uneven groups fake no shift. */
export function poolShifts(shifts: readonly Shift[]): Shift {
  const pool = (sides: Side[]): Side => ({
    mean: sideOf(sides.map((side) => side.mean)).mean,
    count: sum(sides, (side) => side.count),
  });
  return {
    before: pool(shifts.map((shift) => shift.before)),
    after: pool(shifts.map((shift) => shift.after)),
  };
}
