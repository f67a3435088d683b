import { sum } from '../base/collections.ts';
import type { Tally } from '../types/history.ts';

/** One contract's trials before and after a change. */
export interface Stratum {
  before: Tally;
  now: Tally;
}

/** Chances below this are dropped from a distribution, which keeps 1,000 contracts quick. */
const NEGLIGIBLE = 1e-15;

/** `chances[i]` is the chance of `least + i`. */
interface Distribution {
  least: number;
  chances: number[];
}

/**
 * The chance of so few passes now (`fall`), and of so many (`rise`), if nothing has changed. Trials
 * are exchanged only within their stratum. For one stratum this is Fisher's exact test, and for
 * several the exact form of the Cochran-Mantel-Haenszel test (Birch, 1964), whose usual z would
 * call a single failure in a steady suite significant. With no strata both are 1.
 */
export function exactTest(strata: readonly Stratum[]): { fall: number; rise: number } {
  const { least, chances } = strata
    .map(hypergeometric)
    .reduce(convolve, { least: 0, chances: [1] });
  const seen = sum(strata, ({ now }) => now.passes) - least;
  const result = { fall: 0, rise: 0 };
  chances.forEach((chance, at) => {
    if (at <= seen) result.fall += chance;
    if (at >= seen) result.rise += chance;
  });
  return result;
}

/** How many of all the passes fall to the trials of now, when they are dealt out at random. */
function hypergeometric({ before, now }: Stratum): Distribution {
  const passes = before.passes + now.passes;
  const least = Math.max(0, passes - before.trials);
  // In logarithms, since the ratios of thousands of trials would overflow.
  const logs = [0];
  let log = 0;
  for (let k = least; k < Math.min(passes, now.trials); k++) {
    log += Math.log(
      ((now.trials - k) * (passes - k)) / ((k + 1) * (before.trials - passes + k + 1)),
    );
    logs.push(log);
  }
  const peak = Math.max(...logs);
  const weights = logs.map((one) => Math.exp(one - peak));
  const total = sum(weights);
  return { least, chances: weights.map((weight) => weight / total) };
}

function convolve(a: Distribution, b: Distribution): Distribution {
  if (b.chances.length === 1) return { least: a.least + b.least, chances: a.chances };
  const sums: number[] = [];
  for (let i = 0; i < a.chances.length; i++) {
    for (let j = 0; j < b.chances.length; j++) {
      sums[i + j] = (sums[i + j] ?? 0) + (a.chances[i] ?? 0) * (b.chances[j] ?? 0);
    }
  }
  const from = sums.findIndex((chance) => chance > NEGLIGIBLE);
  const to = sums.findLastIndex((chance) => chance > NEGLIGIBLE);
  return { least: a.least + b.least + from, chances: sums.slice(from, to + 1) };
}
