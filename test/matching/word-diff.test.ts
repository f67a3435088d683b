import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { wordDiff } from '../../src/matching/explain/word-diff.ts';
import { SEEDED } from '../report/reports.ts';

const changes = (was: string, now: string) =>
  wordDiff(was, now).map(({ removed, added }) => [removed, added]);

it('finds one whole word in a megabyte of prompt', () => {
  const filler = 'Follow the policy. '.repeat(30_000);
  expect(wordDiff(`${filler}Be polite. ${filler}`, `${filler}Be impolite. ${filler}`)).toEqual([
    {
      before: '…the policy. Follow the policy. Be ',
      removed: 'polite',
      added: 'impolite',
      after: '. Follow the policy. Follow the…',
    },
  ]);
});

it('keeps distant changes apart and joins neighbouring ones', () => {
  const middle = ' and then much else is said here ';
  expect(changes(`one red car${middle}1001`, `two red cars${middle}1002`)).toEqual([
    ['one red car', 'two red cars'],
    ['1001', '1002'],
  ]);
});

it('shows the changed characters of a script without spaces', () => {
  expect(changes('您的退款已完成', '您的订单已完成')).toEqual([['退款', '订单']]);
});

it('gives one short change for texts with too many differences to compare', () => {
  const words = (step: number) =>
    Array.from({ length: 9000 }, (_, at) => (at * step) % 97).join(' ');
  const [only, ...rest] = wordDiff(words(7), words(11));
  expect(rest).toEqual([]);
  expect(only.removed.length + only.added.length).toBeLessThan(400);
});

it('shows a difference whenever there is one, and never half a character', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '😀', '😁', '🈀', '退') });
  await fc.assert(
    fc.property(text, text, (was, now) => {
      const hunks = wordDiff(was, now);
      expect(hunks.some(({ removed, added }) => removed !== added)).toBe(was !== now);
      expect(hunks.flatMap(Object.values).every((piece) => piece.isWellFormed())).toBe(true);
    }),
    SEEDED,
  );
});
