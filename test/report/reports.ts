import * as fc from 'fast-check';
import { assembleReport, withVerdict } from '../../src/engine/results/assemble-report.ts';
import { NO_SPEND } from '../../src/engine/results/spend.ts';
import { wilsonInterval } from '../../src/stats/wilson-interval.ts';
import type { ContractReport, Failure, Report, TrialReport } from '../../src/types/report.ts';

export const UNPRICED = { ...NO_SPEND, liveCost: null, replayedCost: null };
export const GATE = { sample: 5, passRate: 0.8, recheck: null, adaptive: true, confidence: null };

export const failure = (overrides: Partial<Failure> = {}): Failure => ({
  assertion: 'must_call_tool: search_kb',
  file: 'agent-spec.yaml',
  line: 14,
  message: 'expected a call to search_kb; the agent called create_ticket',
  always: false,
  turn: null,
  call: null,
  ...overrides,
});

export function trial(overrides: Partial<TrialReport> = {}): TrialReport {
  const { failures = [], output = 'Within 30 days.' } = overrides;
  const { toolsCalled = [failures.length > 0 ? 'create_ticket' : 'search_kb'] } = overrides;
  const toolCalls = toolsCalled.map((name) => ({ name, args: { query: 'refund' }, result: 'ok' }));
  return {
    index: 0,
    passed: failures.length === 0,
    fingerprint: 'OK|search_kb|S2|TL|LF',
    toolsCalled,
    toolsKnown: true,
    output,
    tokens: 300,
    steps: 2,
    latency: 1200,
    error: null,
    failures,
    source: 'replayed',
    recording: { id: 'r', recordedAt: '2026-03-07T12:00:00.000Z' },
    conversation: [{ input: 'Can I get a refund?', toolCalls, output }],
    stderr: null,
    ...overrides,
  };
}

/** `PPF` is two passing trials and a failing one. */
export const trials = (pattern: string, overrides: Partial<TrialReport> = {}) =>
  pattern
    .split('')
    .map((mark, index) =>
      trial({ index, failures: mark === 'F' ? [failure()] : [], ...overrides }),
    );

export function contract(name: string, overrides: Partial<ContractReport> = {}): ContractReport {
  const { verdict = 'pass' } = overrides;
  const usual = { pass: 'PPP', fail: 'PFF', inconclusive: 'PPPPF' }[verdict as string] ?? '';
  const ran = overrides.trials ?? trials(usual);
  const passes = ran.filter(({ passed }) => passed).length;
  return {
    name,
    id: name,
    file: 'agent-spec.yaml',
    line: 10,
    position: 0,
    verdict,
    reason: null,
    quarantined: false,
    regression: false,
    gate: verdict === 'inconclusive' ? { ...GATE, confidence: 0.95 } : GATE,
    passRate: ran.length === 0 ? 0 : passes / ran.length,
    interval: wilsonInterval(passes, ran.length),
    stoppedEarly: false,
    divergence: null,
    trials: ran,
    spend: { ...UNPRICED, replayedCalls: ran.length * 2, replayedTokens: ran.length * 300 },
    judgeSpend: UNPRICED,
    warnings: [],
    hashes: { input: 'i', rules: 'r' },
    baseline: null,
    ...overrides,
  };
}

/** With the totals and the verdict that the engine would give it. */
export function report(
  contracts: ContractReport[],
  { run, ...overrides }: Partial<Omit<Report, 'run'>> & { run?: Partial<Report['run']> } = {},
): Report {
  const gathered = assembleReport({
    contracts,
    warnings: [],
    unchecked: [],
    run: {
      version: '1.0.0',
      spec: 'agent-spec.yaml',
      agent: 'openai',
      overrides: { agent: null, model: null },
      mode: 'auto',
      filter: null,
      shard: null,
      suiteHash: 's',
      failOnDrift: false,
      startedAt: '2026-03-10T12:00:00.000Z',
      durationMs: 800,
      ...run,
    },
  });
  return withVerdict({ ...gathered, baseline: 'missing', ...overrides });
}

export const many = (count: number, overrides: Partial<ContractReport> = {}, stem = 'contract') =>
  Array.from({ length: count }, (_, at) => contract(`${stem} ${at + 1}`, overrides));

/** Each breaks an assertion of its own, so that no two are alike. */
export const unalike = (count: number, stem = 'contract') =>
  many(count, { verdict: 'fail' }, stem).map((each, at) => ({
    ...each,
    trials: trials('PFF').map((one) => ({
      ...one,
      failures: one.failures.map(() => failure({ assertion: `must_call_tool: search_${at}` })),
    })),
  }));

export const BASELINE = {
  trials: 3,
  passes: 3,
  errors: 0,
  meanTokens: 200,
  meanSteps: 2,
  meanLatency: 900,
  paths: [{ tools: ['search_kb'], count: 3 }],
};

export const divergence = (expected: any, actual: any, hint: string | null = null) => ({
  trial: 0,
  turn: 1,
  changes: [{ path: 'system', expected, actual }],
  hint,
});

export const finding = (overrides: Partial<Report['drift'][number]> = {}) => ({
  contract: null,
  kind: 'tokens' as const,
  severity: 'high' as const,
  message: 'tokens 1,450 -> 2,320 (+60%)',
  accepted: false,
  ...overrides,
});

/** Every section, with `text` in every place that a user, an agent or a model can fill. */
export function reportFilledWith(text: string): Report {
  const broken = trial({
    failures: [failure({ assertion: text, file: text, message: text, call: 0 })],
    toolsCalled: [text],
    output: text,
    error: text,
    stderr: text,
    conversation: [
      { input: text, toolCalls: [{ name: text, args: text, result: text }], output: text },
    ],
  });
  const shared = { file: text, warnings: [text] };
  const changed = { ...divergence(text, `${text} x ${text}`, text) };
  changed.changes.push({ path: text, expected: null, actual: text });
  return report(
    [
      contract(text, {
        ...shared,
        verdict: 'fail',
        trials: [broken],
        assertions: [{ assertion: text, file: text, line: 1, always: false, turn: null }],
        diff: {
          trial: 0,
          acceptedTrial: 0,
          moved: 1,
          steps: [
            { kind: 'user', was: text, now: text, differs: false },
            { kind: 'calls', was: text, now: null, differs: true },
            {
              kind: 'assistant',
              was: `${text} x ${text}`,
              now: `${text} y ${text}`,
              differs: true,
            },
          ],
        },
        baseline: { ...BASELINE, paths: [{ tools: [text], count: 3 }] },
      }),
      contract(text, { ...shared, verdict: 'stale', reason: text, divergence: changed }),
      contract(text, { ...shared, verdict: 'skipped' }),
      contract(text, shared),
    ],
    {
      run: { spec: text, agent: text, filter: text, overrides: { agent: text, model: text } },
      drift: [finding({ contract: `${text}.`, message: text })],
      edits: [
        { path: text, was: text, now: `${text}!`, before: text, after: text, file: text, line: 1 },
        { path: text, was: null, now: { [text]: text } },
      ].map((edit) => ({ ...edit, contracts: [`${text}.`, `${text}!`] })),
      changes: [{ contract: text, kind: 'removed' }],
      unchecked: [`${text}!`],
      warnings: [`${text}?`],
    },
  );
}

export const HOSTILE_PIECES = [
  ['@octocat', '@org/team', '#12', 'GH-12', 'a/b#3', 'a@b.example', ':octocat:', '$x$'],
  ['![x](http://127.0.0.1:9/x.png)', '[x](http://127.0.0.1:9)', 'www.a.example', '[x]: /y'],
  ['<img src=http://127.0.0.1:9/x onerror="window.hacked=1">', '<script>window.hacked=1</script>'],
  [
    '</details>',
    '</pre>',
    '</title>',
    '</noscript>',
    '</style>',
    '<!--',
    '-->',
    ']]>',
    '&#64;x',
    '&amp;',
    '">',
  ],
  ['`', '```', '~~~', '|', '\\', '*', '**', '_', '~~', '!', '#', '# ', '- ', '1. ', '> ', '==='],
  ['---', '    ', ' ', '\t', '\n', '\n\n', '\r', '\u2028', '\u0085', '\u202E', '\0', '\uFFFF'],
  [
    '\u001B[2J',
    '\u001B]0;x\u0007',
    '\uD83D',
    '😀',
    '退款',
    '::error::',
    ':',
    '##',
    '[',
    '##[error]',
  ],
].flat();

export const hostileText = fc
  .array(fc.constantFrom(...HOSTILE_PIECES, 'a', 'word'), { minLength: 1, maxLength: 8 })
  .map((pieces) => pieces.join(''));

export const SEEDED = { seed: 20_260_310, numRuns: 300 };
