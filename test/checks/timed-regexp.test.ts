import { expect, it } from 'vitest';
import { rememberLong } from '../../src/base/remember.ts';
import { mostSteps, searchInTime } from '../../src/base/timed-regexp.ts';

it.each([/(a+)+b/, /(?:a|a)*b/, /(a*){2,}b/, /([)]|a)+b/, /(\(|a)+b/, new RegExp('[[a]]', 'v')])(
  '%s always gets a time limit',
  (pattern) => {
    expect(mostSteps(pattern, 30)).toBe(Infinity);
  },
);

it('counts repeats, choices and back-references, but not the same marks as text', () => {
  const growth = (pattern: RegExp) => mostSteps(pattern, 9) / pattern.source.length;
  expect([/a/, /a\+[*|)+]/, /a+?/, /a{2,}b*/, /(a)\1/, /(?:a|b)?/].map(growth)).toEqual([
    10, 10, 100, 1000, 100, 40,
  ]);
});

it('stops a pattern that is slow without a nested repeat', () => {
  const pattern = new RegExp(`${'a*'.repeat(12)}b`);
  expect(() => searchInTime('it', pattern, 'a'.repeat(200))).toThrow('it ran for more than 1s');
});

it('remembers long texts apart, even of one length', () => {
  const seen: string[] = [];
  const last = rememberLong((text) => seen.push(text) && text.at(-1));
  const texts = ['a', 'b', 'a'].map((end) => 'x'.repeat(20_000) + end);
  expect(texts.map(last)).toEqual(['a', 'b', 'a']);
  expect(seen).toHaveLength(2);
});
