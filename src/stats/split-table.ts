import { sum } from '../base/collections.ts';
import { type Shift, sideOf } from './shift.ts';
import { tailShares } from './tail-shares.ts';

/** Something measured in each trial, such as tokens, or 1 for a call to some tool. */
export interface Measure {
  /** Measures with one key are pooled over the groups. */
  key: string;
  /** Large shifts in one family are counted together. */
  family: string;
  /** An amount is pooled as a share of its group's mean, so that no costly group drowns the rest. */
  isAmount: boolean;
  /** The effect floor. */
  isLarge(shift: Shift): boolean;
}

/** A measure's values in one group. Null is unknown; each side has a known value. */
export interface Series {
  measure: Measure;
  before: readonly (number | null)[];
  after: readonly (number | null)[];
}

/** What a series would show under each split of its group's trials. */
export interface SplitTable {
  beforeMeans: Float64Array;
  afterMeans: Float64Array;
  /** The series' part in the pooled statistic: the difference in means, by its precision. */
  pulls: Float64Array;
  /** Within this series alone; 1 below the floor. */
  pValues: Float32Array;
}

export function tabulate({ measure, before, after }: Series, splits: number[][]): SplitTable {
  const values = [...before, ...after];
  const whole = sideOf(values);
  const amounts = new Float64Array(values.map((value) => value ?? 0));
  const known = new Uint8Array(values.map((value) => Number(value !== null)));
  const total = sum(amounts);
  const unit = measure.isAmount && whole.mean > 0 ? whole.mean : 1;
  const beforeMeans = new Float64Array(splits.length).fill(whole.mean);
  const afterMeans = beforeMeans.slice();
  const pulls = new Float64Array(splits.length);
  // Single precision makes ties of scores that differ only by rounding.
  const scores = new Float32Array(splits.length);

  splits.forEach((positions, at) => {
    let sum = 0;
    let count = 0;
    for (const position of positions) {
      sum += amounts[position] ?? 0;
      count += known[position] ?? 0;
    }
    const rest = whole.count - count;
    if (count === 0 || rest === 0) return;
    const shift = {
      before: { mean: (total - sum) / rest, count: rest },
      after: { mean: sum / count, count },
    };
    const pull = (((shift.after.mean - shift.before.mean) / unit) * count * rest) / whole.count;
    beforeMeans[at] = shift.before.mean;
    afterMeans[at] = shift.after.mean;
    pulls[at] = pull;
    if (measure.isLarge(shift)) scores[at] = Math.abs(pull);
  });
  return { beforeMeans, afterMeans, pulls, pValues: tailShares(scores) };
}
