// A binary search whose answers are noisy (Horstein, 1963). In a row of variants, those before some
// step pass at a good rate and the rest at a bad one. Neither rate is known, so each step is weighed
// over all likely pairs of rates, and the next trial goes where it halves the belief.
import { sum } from '../../base/collections.ts';
import type { Tally } from '../../types/history.ts';

const RATES = [0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];
/** A smaller fall cannot be shown in the trials that a search may spend. */
const LEAST_FALL = 0.25;
const PAIRS = RATES.flatMap((good) =>
  RATES.filter((bad) => good - bad > LEAST_FALL).map((bad) => ({ good, bad })),
);

export interface Row {
  tallies: readonly Tally[];
  /** For each variant, the odds that it is the first bad one; and last, that none is. */
  odds: readonly number[];
  /** What is known of the two rates from elsewhere. */
  good: Tally;
  bad: Tally;
}

export interface Step {
  /** The likeliest first bad variant, or the row's length for none. */
  at: number;
  chance: number;
  /** The variant whose next trial would tell most. */
  next: number;
}

const logChance = ({ passes, trials }: Tally, rate: number): number =>
  passes * Math.log(rate) + (trials - passes) * Math.log(1 - rate);

export function findStep({ tallies, odds, good, bad }: Row): Step {
  const weights = odds.map(() => 0);
  for (const pair of PAIRS) {
    let log = logChance(good, pair.good) + logChance(bad, pair.bad);
    for (const tally of tallies) log += logChance(tally, pair.bad);
    for (const [at, odd] of odds.entries()) {
      weights[at] = (weights[at] ?? 0) + odd * Math.exp(log);
      const tally = tallies[at];
      if (tally?.trials) log += logChance(tally, pair.good) - logChance(tally, pair.bad);
    }
  }
  const total = sum(weights);
  let isBad = 0;
  const offCentre = tallies.map((_tally, at) =>
    Math.abs((isBad += weights[at] ?? 0) / total - 0.5),
  );
  const most = Math.max(...weights);
  return {
    at: weights.indexOf(most),
    chance: most / total,
    next: offCentre.indexOf(Math.min(...offCentre)),
  };
}
