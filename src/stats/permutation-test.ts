import { type GroupsPool, type MeasurePool, SHUFFLES } from './pools.ts';
import { lowerTo, shuffle } from './shuffles.ts';
import type { Series } from './split-table.ts';
import { isUnusual, tailShares } from './tail-shares.ts';

/**
 * Below the promised 5%, since adaptive stopping makes a contract's trials not quite exchangeable:
 * how many there are depends on what they showed.
 */
const FALSE_ALARM_RATE = 0.04;

/** Of the groups named in a suite that is known to have changed, chance may explain this share. */
const FALSE_DISCOVERY_RATE = 0.1;

interface Evidence {
  /** Chance alone gives this less than 1 time in 20, when nothing else is looked at. */
  unusual: boolean;
  /** Still beyond chance when everything that was looked at is allowed for. */
  confirmed: boolean;
}

export interface TestResult {
  ofSeries: (series: Series) => Evidence;
  ofMeasure: (key: string) => Evidence;
  ofFamily: (family: string) => Evidence;
}

/**
 * Shuffles trials between the two sides within each group, and confirms a shift only if few
 * shuffles show anything as unlikely anywhere: the single-step minimum-p method of Westfall and
 * Young (1993). A shift counts only above its measure's floor, so steady groups, which no shuffle
 * can lift above one, cost no power. The series of a group cover the same trials in the same order.
 */
export function permutationTest(groups: readonly (readonly Series[])[]): TestResult {
  const { seriesPValues, leastPValues, measures, families, allFamilies, unusualGroups } =
    shuffle(groups);

  const pooledPValues = new Map<MeasurePool | GroupsPool | undefined, number>();
  for (const pool of [...measures.values(), ...families.values(), allFamilies]) {
    const pValues = rankPooled(pool.scores());
    pooledPValues.set(pool, pValues[0] ?? 1);
    lowerTo(leastPValues, pValues);
  }

  const confirmedBelow = leastPValues.sort()[Math.floor(FALSE_ALARM_RATE * SHUFFLES)] ?? 0;
  const weigh = (pValue = 1): Evidence => ({
    unusual: isUnusual(pValue),
    confirmed: isUnusual(pValue) && pValue < confirmedBelow,
  });
  // Three changed groups would mask each other: each has a 1 in 56 split, and 3 in 56 is too many.
  // Once they are confirmed together, naming them adds no false alarm for an unchanged agent.
  const namesAllUnusual =
    weigh(pooledPValues.get(allFamilies)).confirmed &&
    unusualGroups.byChance <= FALSE_DISCOVERY_RATE * unusualGroups.real;

  return {
    ofSeries(series) {
      const { unusual, confirmed } = weigh(seriesPValues.get(series));
      return { unusual, confirmed: confirmed || (unusual && namesAllUnusual) };
    },
    ofMeasure: (key) => weigh(pooledPValues.get(measures.get(key))),
    ofFamily: (family) => weigh(pooledPValues.get(families.get(family))),
  };
}

/**
 * The p-values of a pooled statistic. Every pool's top shuffle has the same rank, so a suite with
 * hundreds of tools could confirm nothing; the top that stands furthest out is put first.
 */
function rankPooled(scores: Float32Array): Float32Array {
  const pValues = tailShares(scores);
  const top = pValues.indexOf(Math.fround(1 / SHUFFLES));
  if (top < 0) return pValues;
  const runnerUp = Math.max(0, ...scores.with(top, 0));
  if (runnerUp > 0) pValues[top] = runnerUp / (scores[top] ?? 1) / SHUFFLES;
  return pValues;
}
