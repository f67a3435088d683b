import { describe, expect, it } from 'vitest';
import { readArguments } from '../../src/baseline/arguments/read-arguments.ts';
import { compareWithBaseline } from '../../src/baseline/compare.ts';
import { nextEntry } from '../../src/baseline/update-baseline.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { LEAKED, startEngine } from '../engine/support.ts';
import { baselineOf, contract, report, trial } from './reports.ts';

const read = (...all: unknown[]) => readArguments(all.map((args) => ({ name: 't', args })))?.t;

describe('what is kept of arguments', () => {
  it('is each value once, whatever the order of calls, keys and items', () => {
    const first = { order: { id: 'B2' }, amount: 49.9, rush: false, items: [{ n: 2 }, { n: 1 }] };
    const second = { amount: 49.9, order: { id: 'A1' }, coupon: null };
    const kept = { amount: '49.9', 'items[].n': '1, 2', 'order.id': 'A1, B2', rush: 'false' };
    expect([read(first, second), read(second, first)]).toEqual([kept, kept]);
    expect(read(second, first, second)).toEqual({ ...kept, '(repeats)': '2' });
  });

  it.each([
    { note: 'It arrived broken' },
    { searchQuery: 'refunds' },
    { departs: '2026-03-01' },
    { departs: 20260301 },
    { departs: 'monday' },
    { sent: 1790000000 },
    { day: 29 },
    { to: '[REDACTED_EMAIL]' },
    { data: 'A'.repeat(81) },
  ])('is no value for %o', (args) => {
    expect(Object.values(read(args)!)).toEqual([null]);
  });

  it.each(['It arrived broken', '商品が壊れていました'])(
    'is only a mark for the words %s',
    (why) => {
      expect(read({ why })).toEqual({ why: '(free text)' });
    },
  );

  it('takes words for an enum where the schema does', () => {
    const schemas = new Map([['t', { $defs: { Why: { enum: ['no longer needed'] } } }]]);
    const calls = [{ name: 't', args: { why: 'no longer needed' } }];
    expect(readArguments(calls, { schemas })).toEqual({ t: { why: 'no longer needed' } });
  });

  it('is bounded, and still tells long lists apart', () => {
    const ids = Array.from({ length: 5000 }, (_, at) => at);
    expect(read({ ids })!['ids[]']).toHaveLength(80);
    expect(read({ ids })).not.toEqual(read({ ids: [...ids, 99_999] }));
    expect(Object.keys(read(Object.fromEntries(ids.map((id) => [`k${id}`, id])))!)).toHaveLength(
      61,
    );
  });
});

describe('argument drift', () => {
  const calling = (name: string, count: number, args: (index: number) => unknown) =>
    contract(
      name,
      Array.from({ length: count }, (_, index) =>
        trial({ index, arguments: readArguments([{ name: 'issue_refund', args: args(index) }]) }),
      ),
    );
  const drift = (before: ReturnType<typeof calling>[], after: typeof before) =>
    compareWithBaseline(report(after), baselineOf(before), { acceptAll: false }).drift;
  const between = (was: (index: number) => unknown, now: typeof was) =>
    drift([calling('c', 5, was)], [calling('c', 5, now)]).map(
      (it) => `${it.severity} ${it.message}`,
    );

  it('adds up the contracts that share a move, among many that do not', () => {
    const suite = (amount: number) =>
      Array.from({ length: 30 }, (_, at) =>
        calling(`c${at}`, 3, () => ({ amount: at < 6 ? amount : 49.9 })),
      );
    expect(drift(suite(49.9), suite(99.8))[0]).toEqual({
      contract: null,
      kind: 'arguments',
      severity: 'high',
      message: 'issue_refund.amount: 49.9 (18 of 18) -> 99.8 (18 of 18), in 6 contracts',
      contracts: ['c0', 'c1', 'c2', 'c3', 'c4', 'c5'],
      accepted: false,
    });
  });

  it('confirms a move of amounts that differ from contract to contract', () => {
    const suite = (factor: number) =>
      [1, 2, 3, 4].map((at) => calling(`c${at}`, 3, () => ({ amount: at * factor })));
    expect(drift(suite(1), suite(2))[0]).toMatchObject({ kind: 'arguments', severity: 'high' });
  });

  it.each([
    [{ sum: '5 USD' }, { sum: '9 USD' }, 'sum: 5 USD (5 of 5) -> 9 USD (5 of 5)'],
    [{ sum: 49.9 }, { sum: '99.80 dollars' }, 'sum: 49.9 (5 of 5) -> (free text) (5 of 5)'],
    [{ id: 'A1' }, { id: 'not known' }, 'id: A1 (5 of 5) -> (free text) (5 of 5)'],
    [{ pricePerDay: 5 }, { pricePerDay: 9 }, 'pricePerDay: 5 (5 of 5) -> 9 (5 of 5)'],
    [{ loan_term: 12 }, { loan_term: 24 }, 'loan_term: 12 (5 of 5) -> 24 (5 of 5)'],
    [{ dry: true }, {}, 'dry: true (5 of 5) -> (not given) (5 of 5)'],
    [{}, { force: true }, 'force: (not given) (5 of 5) -> true (5 of 5)'],
    [{ constructor: 'a' }, {}, 'constructor: a (5 of 5) -> (not given) (5 of 5)'],
  ])('sees %o become %o', (was, now, text) => {
    expect(
      between(
        () => was,
        () => now,
      ),
    ).toEqual([`high issue_refund.${text}`]);
  });

  it('sees a refund that is now made twice', () => {
    const making = (times: number) => {
      const calls = Array(times).fill({ name: 'issue_refund', args: { amount: 49.9 } });
      const trials = [0, 1, 2, 3, 4].map((index) =>
        trial({ index, arguments: readArguments(calls) }),
      );
      return [contract('c', trials)];
    };
    expect(drift(making(1), making(2))).toMatchObject([
      { severity: 'high', message: 'identical calls to issue_refund: 1 (5 of 5) -> 2 (5 of 5)' },
    ]);
  });

  it('only mentions one stray value', () => {
    expect(
      between(
        () => ({ n: 1 }),
        (index) => ({ n: index === 0 ? 9 : 1 }),
      ),
    ).toEqual(['low issue_refund.n: 1 (5 of 5) -> 1 (4 of 5), 9 (1 of 5)']);
  });

  it.each<[string, (index: number) => unknown, (index: number) => unknown]>([
    ['an id that is always new', (index) => ({ id: index }), (index) => ({ id: index + 5 })],
    ['a value that varied', (index) => ({ n: index % 2 }), () => ({ n: 7 })],
    [
      'text that is sometimes one word',
      () => ({ why: 'late' }),
      (at) => ({ why: at ? 'slow' : 'too slow' }),
    ],
    ['a word that becomes several', () => ({ why: 'late' }), () => ({ why: 'too slow' })],
    ['free text that becomes an id', () => ({ why: 'too slow' }), () => ({ why: 'R12' })],
    ['free text that appears', () => ({}), () => ({ why: 'too slow' })],
    ['a baseline without arguments', () => null, () => ({ n: 7 })],
    ['a run without arguments', () => ({ n: 7 }), () => null],
  ])('says nothing of %s', (_, was, now) => {
    expect(between(was, now)).toEqual([]);
  });

  it.each(['recorded', 'unrecorded'])(
    'is found and accepted when only code moves it, %s',
    (kind) => {
      const run = (amount: number, id = 0) => {
        const made = calling('c', 5, (index) => ({ amount, id: id + index }));
        for (const one of made.trials)
          one.recording = kind === 'recorded' ? { id: `r${one.index}`, recordedAt: '' } : null;
        return made;
      };
      const baseline = baselineOf([run(1)]);
      const compare = (proposed: typeof baseline) =>
        compareWithBaseline(report([run(2)]), baseline, { proposed, acceptAll: false }).drift;
      expect(compare(baseline)).toMatchObject([{ severity: 'high', accepted: false }]);
      const next = nextEntry(baseline.get('c'), run(2))!;
      expect(compare(new Map([['c', next]]))).toMatchObject([{ accepted: true }]);
      expect(nextEntry(next, run(2, 100))).toBeNull();
    },
  );
});

describe.each(['threshold', 'baseline'])('through the engine, under the %s gate', (gate) => {
  const BASELINE = '.agentspec/agent-spec/baseline/c.json';
  const CONTRACT = {
    id: 'c',
    sample: 5,
    passRate: 0.8,
    assertions: [{ must_call_tool: 'refund' }],
  };
  const spec = (system: string, cassettes = {}) => ({
    defaults: { gate },
    cassettes,
    agentConfig: {
      system,
      tools: [{ type: 'function', function: { name: 'refund' } }],
      toolResults: { refund: 'ok' },
    },
  });

  it('fails on a doubled refund, and not on what is ignored', async () => {
    await using engine = await startEngine();
    const ignoring = { ignore: ['/run-\\d+/'] };
    engine.model.says = [{ name: 'refund', args: { amount: 49.9, batch: 'run-1' } }];
    await engine.run(CONTRACT, spec('Refund.', ignoring), { update: true });
    engine.model.says = [{ name: 'refund', args: { amount: 99.8, batch: 'run-2' } }];
    const now = await engine.run(CONTRACT, spec('Be generous.', ignoring), { failOnDrift: true });
    expect(now.report.verdict).toBe('fail');
    expect(now.report.drift.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^refund.amount: 49.9 \((\d+) of \1\) -> 99.8 \((\d) of \2\)$/),
    ]);
    expect(renderMarkdown(now.report)).toContain('refund.amount: 49.9');
  });

  it('stores nothing that the cassette hides, and fills in an older baseline', async () => {
    await using engine = await startEngine();
    const args = { key: LEAKED, code: 'Winter2026x', to: 'ada@example.com', amount: 5 };
    engine.model.says = [{ name: 'refund', args }];
    const update = (cassettes = {}) =>
      engine.run(CONTRACT, spec('password: Winter2026x', cassettes), { update: true });
    const kept = () => JSON.parse(engine.project.read(BASELINE)).trials[0].arguments?.refund;
    await update();
    expect(engine.stored()).not.toMatch(/Winter2026x|Zx81/);

    const older = JSON.parse(engine.project.read(BASELINE));
    for (const one of older.trials) delete one.arguments;
    engine.project.write(BASELINE, JSON.stringify(older));
    expect((await update()).report.drift).toEqual([]);
    expect(kept()).toEqual({ amount: '5', code: null, key: null, to: 'ada@example.com' });

    await update({ redact: ['emails'] });
    expect(kept()).toEqual({ amount: '5', code: null, key: null, to: null });
  });
});
