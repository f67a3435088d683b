// Every threshold of the baseline gate. docs/calibration.md gives the reasoning at length.
import { exactTest, type Stratum } from '../../stats/exact-test.ts';
import { atLeast, rateOf } from '../../stats/mean-rate.ts';

/** The trials in a round, for one contract. */
export const ROUND = 3;
/** A contract that looks worse or better gets up to this many, unless its own keys allow more. */
export const MOST_TRIALS = 20;
/** A history stands still from here, so that it cannot follow a slow slide down. */
export const FULL_HISTORY = 30;

/**
 * The run's allowance for false alarms is 5%: 4% shared among the contracts, and 1% for the suite.
 * Exact tests on few trials spend well under half of it. A small suite has no need of its whole
 * share, so no contract gets more than 1%.
 */
export const contractLevel = (contracts: number): number => Math.min(0.01, 0.04 / contracts);
/** The suite is tested after each of up to four rounds, which together spend its 1% (Pocock, 1977). */
export const SUITE_LEVEL = 0.003;
const MOST_SUITE_ROUNDS = 4;

/**
 * A real fall looks less like chance with every round, and luck does not, so the bar for another
 * round tightens as they go. One unchanged suite in ten pays for a second round.
 */
export const suiteLooksWorse = (chance: number, rounds: number): boolean =>
  rounds < MOST_SUITE_ROUNDS && chance <= 0.1 / rounds;

/** The usual two levels, for what fails no run and so draws on no allowance: rises, and updates. */
export const UNLIKELY = 0.01;
export const SUGGESTIVE = 0.05;

/** The least change that 20 trials could confirm. One failure in three, after none, is enough. */
const LARGE_CHANGE = 0.3;
/** As for drift under the other gates. */
export const LARGE_SUITE_FALL = 0.1;

/** One failure in three after ten passes has a chance of 0.23, and must be followed up. */
export function looksWorse(stratum: Stratum): boolean {
  const fall = rateOf(stratum.before) - rateOf(stratum.now);
  const rounds = Math.max(1, stratum.now.trials / ROUND);
  return atLeast(fall, LARGE_CHANGE) && exactTest([stratum]).fall <= 0.3 / rounds;
}

/** A known failure that has not failed yet may be mended, even if it was not far below the bar. */
export function looksBetter({ before, now }: Stratum, passRate: number): boolean {
  if (now.passes === now.trials && !atLeast(rateOf(before), passRate)) return true;
  return atLeast(rateOf(now) - rateOf(before), 2 * LARGE_CHANGE);
}
