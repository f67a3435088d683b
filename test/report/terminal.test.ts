import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it } from 'vitest';
import { renderContractLine, renderTerminal } from '../../src/report/terminal.ts';
import * as make from './reports.ts';

const { contract, divergence, failure, finding, GATE, many, trial, trials, UNPRICED } = make;
const text = (...parts: Parameters<typeof make.report>) =>
  renderTerminal(make.report(...parts), { color: false });
const lineOf = (overrides: Parameters<typeof contract>[1]) =>
  renderContractLine(contract('Refunds', overrides), { color: false });
const lastLine = (output: string) => output.split('\n').at(-1);
const times = (output: string, part: string) => output.split(part).length - 1;

describe('what the trials prove', () => {
  const gate = { ...GATE, sample: 50, confidence: 0.975 };

  it('gives an interval for the threshold gate, and the setting that proves more', () => {
    expect(lineOf({})).toBe(
      '✓ pass  Refunds  3 of 3, replayed; pass rate anywhere from 44% to 100%',
    );
    expect(text(many(1))).toContain('To prove at least 80%, set confidence: 0.95 and sample: 50');
    expect(text(many(1))).not.toContain('confident');
  });

  it('claims the confidence that the gate gave, unrounded', () => {
    expect(lineOf({ gate })).toContain('97.5% confident that the pass rate is at least 80%');
    expect(lineOf({ gate, verdict: 'fail' })).toContain(
      'confident that the pass rate is below 80%',
    );
  });

  it('claims none when `always` failed the contract', () => {
    const broken = [trial({ failures: [failure({ always: true })] })];
    const output = text([contract('a', { gate, verdict: 'fail', trials: broken })]);
    expect(output).toContain('always: must_call_tool: search_kb');
    expect(output).not.toContain('confident');
  });

  it('tells an inconclusive contract to raise its sample', () => {
    expect(text([contract('a', { gate, verdict: 'inconclusive' })])).toContain('set sample: 100');
  });

  it('does not advise proving a pass rate of 1', () => {
    expect(text(many(1, { gate: { ...GATE, passRate: 1 } }))).not.toContain('To prove');
  });
});

it('shows a failure with its assertion, place, count, example and standard error', () => {
  const ran = trials('PFF', { stderr: 'Traceback\n  KeyError: kb\n' });
  const failed = {
    verdict: 'fail',
    regression: true,
    trials: ran,
    baseline: make.BASELINE,
  } as const;
  expect(text([contract('Refunds', failed)])).toContain(`✗ regression: Refunds  agent-spec.yaml:10
  1 of 3 trials passed (80% needed): pass rate anywhere from 6% to 79%. In the baseline, 3 of 3 passed.
  - must_call_tool: search_kb at agent-spec.yaml:14, broken in 2 of 3 trials
    Trials 2, 3: expected a call to search_kb; the agent called create_ticket
  - What the agent did in trial 2
    Tools: create_ticket
    Answer: "Within 30 days."
    Standard error:
    | Traceback
    |   KeyError: kb`);
});

it.each([
  [{ verdict: 'stale', trials: trials('PP') }, '! stale Refunds'],
  [{ verdict: 'error', trials: trials('PP') }, '! error Refunds'],
  [{ verdict: 'skipped' }, '- skipped Refunds'],
] as const)('never shows %j as passing', (overrides, expected) => {
  expect(lineOf(overrides)).toBe(expected);
});

it('marks a quarantined contract as neither passing nor failing', () => {
  expect(lineOf({ quarantined: true })).toMatch(/^- quarantined /);
  expect(text(many(1, { quarantined: true, verdict: 'fail' }))).not.toContain('Failures');
});

describe('a divergence', () => {
  const stale = (changed: ReturnType<typeof divergence>) =>
    ({ verdict: 'stale', reason: 'Set a key.', divergence: changed }) as const;

  it('names contract, trial, turn, field and word, with its hint', () => {
    const changed = divergence('Be polite.', 'Be brief.', 'add ignore: [dates]');
    expect(text([contract('Refunds', stale(changed))]))
      .toContain(`! stale: Refunds  agent-spec.yaml:10
  Set a key.
  First difference from the recording: trial 1, turn 2.
  - system changed
    was: Be [-polite-].
    now: Be {+brief+}.
  Hint: add ignore: [dates]`);
  });

  it('shows changes that print as nothing', () => {
    expect(text(many(1, stale(divergence('a\nb', 'a\r\nb'))))).toContain('{+\\r+}');
    expect(text(many(1, stale(divergence('a b', 'a\u00A0b'))))).toContain('{+\\u00a0+}');
    expect(text(many(1, stale(divergence(1, '1'))))).toContain('now: {+"1"+}');
  });

  it('is said once for all that share it, and names the contract of another', () => {
    const odd = contract('odd', stale(divergence('x', 'y')));
    const output = text([...many(200, stale(divergence('polite', 'brief'))), odd]);
    expect([times(output, 'Set a key.'), times(output, '[-polite-]')]).toEqual([1, 1]);
    expect(output).toContain(': "odd", trial 1, turn 2');
  });

  it('explains why a contract went live', () => {
    const live = { spend: { ...UNPRICED, liveCalls: 2 }, divergence: divergence('old', 'new') };
    expect(text(many(1, live))).toMatch(/went live: contract 1[^]*\{\+new\+\}/);
  });
});

it('says a rejected key, or a warning, once in a suite of 200', () => {
  const reason = 'The key was rejected.';
  const contracts = many(200, { verdict: 'error', reason, warnings: ['Did you mean it?'] });
  const output = text(contracts, { unchecked: [reason] });
  expect([times(output, reason), times(output, 'Did you mean it?')]).toEqual([1, 1]);
  expect(output).toContain('! error: 200 contracts');
});

describe('the baseline', () => {
  const compared = many(2, { baseline: make.BASELINE });

  it('is said to show no drift only for contracts that were compared', () => {
    expect(text([...compared, contract('new')], { baseline: 'compared' })).toContain(
      'Compared 2 of 3 contracts with the baseline: no drift found in them. No baseline for 1 other.',
    );
  });

  it.each([
    ['missing', many(1), 'No baseline'],
    ['skipped', many(1), 'drift was not checked'],
    ['compared', many(1, { verdict: 'stale', baseline: make.BASELINE }), 'drift is not ruled out'],
  ] as const)('when %s with nothing to compare, is not "no drift"', (baseline, contracts, said) => {
    expect(text(contracts, { baseline })).toContain(said);
    expect(text(contracts, { baseline })).not.toContain('no drift');
  });

  it('lists drift, the gravest first, and how to accept it', () => {
    const drift = [
      finding({ contract: 'contract 1', severity: 'medium', message: 'steps 2 -> 4' }),
      finding({ contract: 'contract 2' }),
    ];
    expect(text(compared, { baseline: 'compared', drift })).toMatch(
      /high drift: contract 2[^]*1,450 -> 2,320[^]*medium drift: contract 1[^]*--update/,
    );
  });
});

it("says that a shard's report is partial", () => {
  const output = text(many(1), { baseline: 'skipped', run: { shard: { index: 1, count: 4 } } });
  expect(output).toContain('This report is partial');
  expect(output).toContain('1 of 1 contract passed (partial: shard 1 of 4)');
});

it('gives the age of the evidence, and warns when it is old', () => {
  expect(text(many(1))).toContain('The evidence is 3 days old');
  expect(text(many(1))).not.toContain('--mode record');
  expect(text(many(1), { run: { startedAt: '2026-06-15T12:00:00Z' } })).toMatch(
    /100 days old.*--mode record/,
  );
});

describe('the last line', () => {
  it('says what was replayed and spent', () => {
    expect(lastLine(text(many(2)))).toBe('Replayed 12 calls (1,800 tokens); spent nothing.');
  });

  it('gives costs when priced, with the judge apart', () => {
    const spend = { ...UNPRICED, replayedCalls: 2, replayedTokens: 900, replayedCost: 1.5 };
    const judgeSpend = { ...UNPRICED, liveCalls: 1, liveTokens: 40, liveCost: 0.000_42 };
    expect(lastLine(text(many(1, { spend, judgeSpend })))).toBe(
      'Agent: replayed 2 calls (900 tokens, saved 1.50); spent nothing. Judge: replayed nothing; spent 1 live call (40 tokens, cost 0.00042).',
    );
  });

  it('does not call a run free when its traffic was not seen', () => {
    const unseen = trials('PPP', { source: 'none', recording: null });
    const output = text(many(1, { trials: unseen, spend: UNPRICED }));
    expect(output).toContain('In 3 of 3 trials no model call was seen');
    expect(lastLine(output)).toBe('Replayed nothing; saw no live call.');
  });

  it('does not say that nothing was replayed when calls to services were', () => {
    const services = { replayedCalls: 6, liveCalls: 0, standInCalls: 0, undeclaredHosts: [] };
    const unseen = trials('PPP', { source: 'none', recording: null });
    const run = make.report(many(1, { trials: unseen, spend: UNPRICED, services }));
    const output = renderTerminal(
      { ...run, totals: { ...run.totals, services } },
      { color: false },
    );
    expect(lineOf({ trials: unseen, services })).toContain('3 of 3, only service calls replayed');
    expect(output).toContain('no model call was seen, so none was recorded or replayed.');
    expect(lastLine(output)).toBe(
      'Model: replayed nothing; saw no live call. Services: 6 calls replayed, 0 live.',
    );
  });
});

it('says the same in colour', () => {
  const run = make.reportFilledWith('text');
  const coloured = renderTerminal(run, { color: true });
  expect(coloured).toContain('\u001B[31m');
  expect(stripVTControlCharacters(coloured)).toBe(renderTerminal(run, { color: false }));
});
