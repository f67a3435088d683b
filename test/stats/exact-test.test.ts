import { expect, it } from 'vitest';
import { exactTest } from '../../src/stats/exact-test.ts';
import { changeInterval } from '../../src/stats/mean-rate.ts';

const stratum = (passed: number, of: number, passes: number, trials: number) => ({
  before: { passes: passed, trials: of },
  now: { passes, trials },
});

it("is Fisher's test for one stratum", () => {
  // The lady tasting tea: 17 of the 70 ways to choose four cups get three or more right.
  expect(exactTest([stratum(3, 4, 1, 4)]).fall).toBeCloseTo(17 / 70, 12);
  expect(exactTest([stratum(0, 10, 3, 3)]).rise).toBeCloseTo(1 / 286, 12);
  expect(exactTest([stratum(1000, 1000, 999, 1000)]).fall).toBeCloseTo(0.5, 9);
});

it('adds strata up, and takes nothing from those that never vary', () => {
  const steady = Array.from({ length: 1000 }, (_, at) =>
    stratum((at % 2) * 30, 30, (at % 2) * 3, 3),
  );
  const once = stratum(30, 30, 2, 3);
  expect(exactTest([...steady, once]).fall).toBeCloseTo(3 / 33, 12);
  expect(exactTest([once, ...steady, once]).fall).toBeCloseTo((3 / 33) ** 2, 12);
  expect(exactTest([])).toEqual({ fall: 1, rise: 1 });
});

it("gives Newcombe's interval for one contract", () => {
  // The Wilson intervals of 10 of 10 and 0 of 20 reach 0.2775 and 0.1611 inwards.
  const [low, high] = changeInterval([stratum(0, 20, 10, 10)]);
  expect(low).toBeCloseTo(1 - Math.hypot(0.2775, 0.1611), 3);
  expect(high).toBeCloseTo(1, 9);
});
