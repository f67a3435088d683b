// With STUDY=1 this prints the table of docs/compare.md.
import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { pairedDifference } from '../../src/engine/compare/weigh-models.ts';
import { clusteredInterval } from '../../src/stats/clustered-rates.ts';
import { twoSidedT } from '../../src/stats/normal.ts';

const RUNS = process.env.STUDY ? 4000 : 500;

function study(contracts: number, trials: number) {
  let state = hash('sha256', `${contracts} ${trials}`, 'buffer').readUInt32BE() % 2_147_483_647;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  /** Most contracts nearly always pass and a few seldom do. The mean is 0.8. */
  const drawRate = () => 1 - random() ** 4;
  const tally = (rate: number) => ({
    trials,
    passes: Array.from({ length: trials }, random).filter((draw) => draw < rate).length,
  });
  const share = (holds: () => boolean) =>
    Array.from({ length: RUNS }, holds).filter(Boolean).length / RUNS;
  const suite = () => Array.from({ length: contracts }, drawRate);
  const verdict = (other: (rate: number) => number) =>
    pairedDifference(suite().map((rate) => ({ before: tally(rate), now: tally(other(rate)) })))
      .verdict;
  return {
    same: share(() => verdict((rate) => rate) !== 'unclear'),
    equallyGood: share(() => verdict(drawRate) !== 'unclear'),
    found: share(() => verdict((rate) => rate * 0.75) === 'worse'),
    covered: share(() => {
      const [low, high] = clusteredInterval(suite().map(tally));
      return low <= 0.8 && 0.8 <= high;
    }),
  };
}

it.each([
  [3, 5],
  [10, 5],
  [10, 20],
  [30, 5],
])('seldom tells equal models apart with %i contracts of %i trials', (contracts, trials) => {
  const result = study(contracts, trials);
  if (process.env.STUDY) console.log(contracts, trials, result);
  // The aim is 5%, and the rest is this study's own noise.
  expect(Math.max(result.same, result.equallyGood)).toBeLessThan(0.075);
  expect(result.covered).toBeGreaterThan(0.9);
  expect(result.found).toBeGreaterThan(contracts * trials >= 150 ? 0.8 : 0);
});

it("gives the quantiles of Student's tables", () => {
  const found = [1, 2, 9, 30].map((degrees) => twoSidedT(0.95, degrees).toFixed(3));
  expect(found).toEqual(['12.706', '4.303', '2.262', '2.042']);
});
