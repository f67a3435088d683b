import { sum } from '../base/collections.ts';
import type { Tally } from '../types/history.ts';
import type { Stratum } from './exact-test.ts';
import { twoSidedZ } from './normal.ts';

export function tallyOf(trials: readonly { passed: boolean }[]): Tally {
  return { passes: trials.filter(({ passed }) => passed).length, trials: trials.length };
}

export const rateOf = ({ passes, trials }: Tally): number => passes / trials;

export const meanRate = (tallies: readonly Tally[]): number =>
  sum(tallies, rateOf) / tallies.length;

/** Allows for rounding: 1 - 0.7 is a little over 0.3, and 0.7 - 0.4 a little under. */
export const atLeast = (value: number, floor: number): boolean => value >= floor - 1e-9;

/**
 * The interval of the change in the strata's mean pass rate, by Newcombe's method (1998): each
 * side has a score interval, and their margins are added as variances are.
 */
export function changeInterval(strata: readonly Stratum[], confidence = 0.95): [number, number] {
  if (strata.length === 0) return [0, 0];
  const z = twoSidedZ(confidence);
  const before = margins(
    strata.map((stratum) => stratum.before),
    z,
  );
  const now = margins(
    strata.map((stratum) => stratum.now),
    z,
  );
  const change = now.rate - before.rate;
  return [
    change - Math.hypot(now.below, before.above),
    change + Math.hypot(now.above, before.below),
  ];
}

/**
 * Wilson's interval, with the variance within each contract in place of the binomial one. That one
 * contract always passes and another never does is no uncertainty.
 */
function margins(
  tallies: readonly Tally[],
  z: number,
): { rate: number; below: number; above: number } {
  const rate = meanRate(tallies);
  const meanOf = (term: (tally: Tally) => number): number =>
    sum(tallies, term) / tallies.length ** 2;
  const n = 1 / meanOf(({ trials }) => 1 / trials);
  // One trial shows no spread, so it is given the most that there can be.
  const variance = meanOf((tally) =>
    tally.trials === 1 ? 0.25 : (rateOf(tally) * (1 - rateOf(tally))) / (tally.trials - 1),
  );
  const centre = (rate * n + (z * z) / 2) / (n + z * z);
  const half = (z * Math.sqrt(variance * n * n + (z * z) / 4)) / (n + z * z);
  return {
    rate,
    below: Math.min(rate, rate - centre + half),
    above: Math.min(1 - rate, centre + half - rate),
  };
}
