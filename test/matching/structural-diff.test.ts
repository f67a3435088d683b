import { expect, it } from 'vitest';
import { formatPath, structuralDiff } from '../../src/matching/structural-diff.ts';

const summary = (expected: any, actual: any) =>
  structuralDiff(expected, actual).map(({ path, kind }) => `${formatPath(path)} ${kind}`);

it('names each kind of difference', () => {
  expect(
    summary({ a: 1, b: 1, c: [], 'd.e': null }, { a: 2, c: {}, 'd.e': 0, constructor: 1 }),
  ).toEqual([
    'a changed',
    'b removed',
    'c type-changed',
    '["d.e"] type-changed',
    'constructor added',
  ]);
});

it('does not count the items that an insertion or a removal moved', () => {
  expect(summary([1, 2, 3], [1, 9, 2, 3])).toEqual(['[1] added']);
  expect(summary([1, 2, 3], [2, 3])).toEqual(['[0] removed']);
  expect(summary([1], [1, 1])).toEqual(['[1] added']);
  expect(summary([1, 2, 3], [8, 9, 7, 3])).toEqual(['[0] changed', '[1] changed', '[2] added']);
});
