import { sideOf } from './shift.ts';
import type { Measure, Series, SplitTable } from './split-table.ts';

/** The first is the real arrangement. */
export const SHUFFLES = 2000;
/** With fewer groups behind it, a pooled statistic would only repeat one group's own. */
const FEWEST_GROUPS = 2;

/** For each shuffle, the split that one group was dealt. */
export type Deals = Uint16Array;

/** One measure over all groups: finds a shift that is spread thin. */
export class MeasurePool {
  private readonly measure: Measure;
  private readonly beforeSums = new Float64Array(SHUFFLES);
  private readonly afterSums = new Float64Array(SHUFFLES);
  private readonly pulls = new Float64Array(SHUFFLES);
  private steadySum = 0;
  private groups = 0;
  private varyingGroups = 0;
  private beforeCount = 0;
  private afterCount = 0;

  constructor(measure: Measure) {
    this.measure = measure;
  }

  /** `table` is null for a series whose values are all the same. */
  add(series: Series, table: SplitTable | null, deals: Deals): void {
    const before = sideOf(series.before);
    this.groups++;
    this.beforeCount += before.count;
    this.afterCount += sideOf(series.after).count;
    if (table === null) {
      this.steadySum += before.mean;
      return;
    }
    this.varyingGroups++;
    addDealt(this.beforeSums, table.beforeMeans, deals);
    addDealt(this.afterSums, table.afterMeans, deals);
    addDealt(this.pulls, table.pulls, deals);
  }

  /** For each shuffle; 0 below the floor. */
  scores(): Float32Array {
    const scores = new Float32Array(this.pulls.length);
    if (this.varyingGroups < FEWEST_GROUPS) return scores;
    const meanOf = (sum = 0): number => (this.steadySum + sum) / this.groups;
    this.pulls.forEach((pull, at) => {
      const before = { mean: meanOf(this.beforeSums[at]), count: this.beforeCount };
      const after = { mean: meanOf(this.afterSums[at]), count: this.afterCount };
      if (this.measure.isLarge({ before, after })) {
        scores[at] = pull * Math.sign(after.mean - before.mean);
      }
    });
    return scores;
  }
}

/**
 * The groups with a large shift, each weighed by its surprise: the truncated product
 * of Zaykin and others (2002). It finds a change in several groups, which are too many to be
 * confirmed one by one and too few to move the suite's mean.
 */
export class GroupsPool {
  private readonly surprises = new Float64Array(SHUFFLES);
  private readonly counts = new Float64Array(SHUFFLES);

  /** `pValues` holds, for each split, the least p-value among the group's series. */
  add(pValues: Float32Array | null, deals: Deals): void {
    if (pValues === null) return;
    const surprises = new Float64Array(pValues.length);
    const large = new Float64Array(pValues.length);
    for (let at = 0; at < pValues.length; at++) {
      const pValue = pValues[at] ?? 1;
      if (pValue === 1) continue;
      surprises[at] = -Math.log(pValue);
      large[at] = 1;
    }
    addDealt(this.surprises, surprises, deals);
    addDealt(this.counts, large, deals);
  }

  scores(): Float32Array {
    return new Float32Array(this.surprises).map((surprise, at) =>
      (this.counts[at] ?? 0) < FEWEST_GROUPS ? 0 : surprise,
    );
  }
}

function addDealt(sums: Float64Array, bySplit: Float64Array, deals: Deals): void {
  for (let at = 0; at < sums.length; at++) {
    sums[at] = (sums[at] ?? 0) + (bySplit[deals[at] ?? 0] ?? 0);
  }
}
