import { expect, it } from 'vitest';
import { SCENARIOS, studyBisect } from '../../../bench/calibration/bisect.ts';

it('names the one edit of 8 that takes a contract from 95% to 30%, in few trials', async () => {
  const { right, wrong, trials } = await studyBisect(SCENARIOS[0]!, 400);
  expect(right).toBeGreaterThanOrEqual(0.9 * 400);
  expect(wrong).toBeLessThanOrEqual(0.02 * 400);
  expect(trials).toBeLessThanOrEqual(50);
});

it.each([
  ['Two causes', 'right', 0.8],
  ['Three causes', 'right', 1],
  ['Two edits only together', 'right', 0.8],
  ['One of 8, flaky', 'right', 0.85],
  ['The code or the provider', 'right', 0.9],
  ['Nothing', 'unclear', 0.9],
] as const)('%s: is mostly %s, and seldom names a wrong edit', async (start, result, least) => {
  const counts = await studyBisect(
    SCENARIOS.find(({ name }) => name.startsWith(start))!,
    100,
  );
  expect(counts[result]).toBeGreaterThanOrEqual(least * 100);
  expect(counts.wrong).toBeLessThanOrEqual(3);
});
