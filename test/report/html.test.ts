import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { renderHtml } from '../../src/report/html.ts';
import {
  contract,
  failure,
  hostileText,
  report,
  reportFilledWith,
  SEEDED,
  trial,
} from './reports.ts';

const tagNames = (html: string) => new Set(html.match(/<[^\s>]*/g));

it('has no element but its own, whatever the text', async () => {
  const own = tagNames(renderHtml(reportFilledWith('some\ntext')));
  await fc.assert(
    fc.property(hostileText, (text) => {
      const html = renderHtml(reportFilledWith(text));
      expect([...tagNames(html)].filter((tag) => !own.has(tag))).toEqual([]);
      expect(html.match(/<script/g)).toHaveLength(1);
    }),
    SEEDED,
  );
});

it.each([
  [{ turn: 1, call: 0 }, 'Tool refund'],
  [{ turn: null, call: 1 }, 'Tool refund'],
  [{ turn: 0, assertion: 'must_contain_any: x' }, 'Agent first'],
  [{ assertion: 'must_match: /x/' }, 'Agent second'],
  [{ assertion: 'must_not_error: true' }, 'Error crashed'],
  [{ assertion: 'token_budget: 5' }, 'Check ✗'],
  [{ turn: 5, assertion: 'must_contain_any: x' }, 'Check ✗'],
])('marks the step at fault for %j', (where, step) => {
  const conversation = [
    { input: 'a', toolCalls: [{ name: 'look_up', args: null }], output: 'first' },
    { input: 'b', toolCalls: [{ name: 'refund', args: null }], output: 'second' },
  ];
  const trials = [trial({ conversation, error: 'crashed', failures: [failure(where)] })];
  const html = renderHtml(report([contract('a', { verdict: 'fail', trials })]));
  const marked = [...html.matchAll(/<li class="at-fault">(.*?)<\/li>/g)].map(([, inside]) =>
    inside
      .replace(/<[^>]*>/g, ' ')
      .trim()
      .split(/\s+/)
      .slice(0, 2)
      .join(' '),
  );
  expect(marked).toEqual([step]);
});

it('shows as held only what was checked and not broken', () => {
  const written = (assertion: string, turn: number | null) => ({ ...failure({ assertion, turn }) });
  const assertions = [written('a', 0), written('a', 1), written('b', null)];
  const conversation = ['x', 'y'].map((input) => ({ input, toolCalls: [], output: input }));
  const held = (broken: object, error: string | null = null) => {
    const trials = [trial({ conversation, error, failures: [failure(broken)] })];
    const html = renderHtml(report([contract('c', { verdict: 'fail', trials, assertions })]));
    return [...html.matchAll(/Turn \d|(?<=✓ <code>)\w/g)].join();
  };
  expect(held({ assertion: 'a', turn: 1 })).toBe('Turn 1,a,Turn 2,b');
  expect(held({ assertion: 'b', turn: 1 })).toBe('Turn 1,a,Turn 2,a');
  expect(held({ assertion: '[REDACTED]', turn: 1 })).toBe('Turn 1,a,Turn 2');
  expect(held({ assertion: 'b' }, 'crashed')).toBe('Turn 1,Turn 2');
});

it('says how much of a very long answer it leaves out', () => {
  const trials = [trial({ output: 'x'.repeat(1_010_000) })];
  const html = renderHtml(report([contract('a', { trials })]));
  expect(html).toContain('1,000,000 more characters');
  expect(html.length).toBeLessThan(30_000);
});
