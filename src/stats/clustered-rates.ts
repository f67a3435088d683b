// A contract's trials are alike, so a hundred trials of five contracts say less than a hundred
// contracts would. Here the contract is the unit.
import { sum } from '../base/collections.ts';
import type { Tally } from '../types/history.ts';
import type { Stratum } from './exact-test.ts';
import { changeInterval, meanRate, rateOf } from './mean-rate.ts';
import { twoSidedT, twoSidedZ } from './normal.ts';
import { wilsonInterval } from './wilson-interval.ts';

function meanAndVariance(values: readonly number[]): { mean: number; varianceOfMean: number } {
  const count = values.length;
  const mean = sum(values) / count;
  const squares = sum(values, (value) => (value - mean) ** 2);
  return { mean, varianceOfMean: squares / (count - 1) / count };
}

/**
 * The 95% interval of the contracts' mean pass rate: Wilson's, on as many independent trials as
 * their spread is worth (Korn and Graubard, 1998). That is never fewer than one for each contract.
 */
export function clusteredInterval(tallies: readonly Tally[]): [number, number] {
  const [count, rate] = [tallies.length, meanRate(tallies)];
  let worth = count ** 2 / sum(tallies, ({ trials }) => 1 / trials);
  if (count > 1) {
    const { varianceOfMean } = meanAndVariance(tallies.map(rateOf));
    if (varianceOfMean > 0) worth = Math.min(worth, (rate * (1 - rate)) / varianceOfMean);
    worth = Math.max(count, worth * (twoSidedZ(0.95) / twoSidedT(0.95, count - 1)) ** 2);
  }
  return wilsonInterval(rate * worth, worth);
}

/**
 * The interval of the mean change, contract by contract. It spans the paired t interval and the
 * trials' own, since contracts that happen to change alike would give the first no width.
 */
export function pairedInterval(pairs: readonly Stratum[], confidence: number): [number, number] {
  const [low, high] = changeInterval(pairs, confidence);
  if (pairs.length < 2) return [low, high];
  const changes = pairs.map(({ before, now }) => rateOf(now) - rateOf(before));
  const { mean, varianceOfMean } = meanAndVariance(changes);
  const margin = twoSidedT(confidence, pairs.length - 1) * Math.sqrt(varianceOfMean);
  return [Math.max(-1, Math.min(low, mean - margin)), Math.min(1, Math.max(high, mean + margin))];
}
