import { expect, it } from 'vitest';
import { CHECKED, CONTRACTS, load, problemsOf, withAssertions, withContract } from './load.ts';

const SPEC = `agent: openai
agentConfig:
  model: gpt-4o
  system: |
    Be brief.
    Be kind.
contracts:
  - name: "Looks up trains"
    input: "Find trains to Xi'an"
    assertions:
      - must_call_tool: find_trains
      - completes_within: 30s
`;

const rulesOf = async (spec: string) =>
  (await load(spec)).contracts[0].assertions.map(({ rule }) => rule);

it('fills in every default and knows where each part stands', async () => {
  expect(await load(SPEC)).toEqual({
    warnings: [],
    caseFiles: [],
    file: 'spec.yaml',
    dir: expect.any(String),
    agent: 'openai',
    overrides: { agent: null, model: null },
    setup: null,
    beforeEach: null,
    afterEach: null,
    concurrency: 8,
    judge: null,
    simulatedUser: null,
    cassettes: { match: 'strict', ignore: [], redact: [], maxAgeMs: null, write: 'always' },
    services: [],
    network: 'open',
    pricing: {},
    budget: { tokens: null, cost: null },
    contracts: [
      {
        name: 'Looks up trains',
        id: expect.stringMatching(/^looks-up-trains-[\da-f]{10}$/),
        file: 'spec.yaml',
        line: 8,
        turns: [{ input: "Find trains to Xi'an", assertions: [] }],
        assertions: [
          {
            file: 'spec.yaml',
            line: 11,
            rule: { kind: 'must_call_tool', name: 'find_trains', min: 1, max: null },
          },
          { file: 'spec.yaml', line: 12, rule: { kind: 'completes_within', ms: 30_000 } },
        ],
        always: [],
        gate: { sample: 5, passRate: 0.8, recheck: 20, adaptive: true, confidence: null },
        timeoutMs: 300_000,
        skip: false,
        quarantine: false,
        vars: {},
        agentConfig: { model: 'gpt-4o', system: 'Be brief.\nBe kind.\n' },
      },
    ],
  });
});

it.each([
  ['a byte-order mark and CRLF', `\uFEFF${SPEC.replaceAll('\n', '\r\n')}`],
  ['CR alone', SPEC.replaceAll('\n', '\r')],
  ['a closing document marker', `${SPEC}---\n`],
])('reads a spec with %s as the plain one', async (_, saved) => {
  expect((await load(saved)).contracts).toEqual((await load(SPEC)).contracts);
});

it('reads the settings of a run', async () => {
  const suite = await load(`agent: mine
setup: ./setup.ts
beforeEach: ./reset.sh
afterEach: true
concurrency: 2
judge: {agent: claude, agentConfig: {model: 4.10}}
cassettes:
  match: loose
  ignore: [uuids, /run-\\d+/i, {pattern: dates, in: system}]
  redact: [emails, /AC\\d+/]
  maxAge: 30d
pricing: {gpt-4o: {input: 2.5, output: 10}}
budget: {tokens: 1000, cost: 0.5}
${CONTRACTS}`);
  expect(suite).toMatchObject({
    setup: './setup.ts',
    beforeEach: './reset.sh',
    afterEach: 'true',
    concurrency: 2,
    judge: { agent: 'claude', agentConfig: { model: '4.10' } },
    cassettes: {
      match: 'loose',
      ignore: [
        { pattern: 'uuids', systemOnly: false },
        { pattern: { source: 'run-\\d+', flags: 'i' }, systemOnly: false },
        { pattern: 'dates', systemOnly: true },
      ],
      redact: ['emails', { source: 'AC\\d+', flags: '' }],
      maxAgeMs: 30 * 86_400_000,
    },
    pricing: { 'gpt-4o': { input: 2.5, output: 10 } },
    budget: { tokens: 1000, cost: 0.5 },
  });
});

it('keeps keywords, names and inputs as written, and arguments as typed', async () => {
  const { contracts } = await load(`agent: mock
contracts:
  - name: 2.0
    input: 1.50
    assertions:
      - must_contain_any: [0, 404, 1.10, 007, no, null, True, 1e3, .inf, 2026-01-02]
      - must_call_tool: {name: 007, args: {n: 1.50, s: "2", t: !!str 3, on: true, day: 2026-01-02}}
`);
  expect(contracts[0]).toMatchObject({ name: '2.0', turns: [{ input: '1.50' }] });
  expect(contracts[0].assertions.map(({ rule }) => rule)).toMatchObject([
    { keywords: ['0', '404', '1.10', '007', 'no', 'null', 'True', '1e3', '.inf', '2026-01-02'] },
    { name: '007', args: { n: 1.5, s: '2', t: '3', on: true, day: '2026-01-02' } },
  ]);
});

it.each([
  ['2', 2, 2],
  ['0', 0, 0],
  ['{min: 2}', 2, null],
  ['{max: 2}', 1, 2],
  ['{max: 0}', 0, 0],
  ['{min: 0, max: 1}', 0, 1],
])('reads times: %s', async (times, min, max) => {
  expect(await rulesOf(withAssertions(`must_call_tool: {name: a, times: ${times}}`))).toMatchObject(
    [{ min, max }],
  );
});

it('enforces each key of an assertion that has several', async () => {
  expect(await rulesOf(withAssertions('{max_steps: 2, token_budget: 9}'))).toEqual([
    { kind: 'max_steps', steps: 2 },
    { kind: 'token_budget', tokens: 9 },
  ]);
});

it('follows anchors and merge keys, where own keys and earlier sources win', async () => {
  const { contracts } = await load(`agent: mock
x-one: &one {sample: 3, passRate: 0.5}
x-two: &two {sample: 9, adaptive: false}
x-checks: &checks
  - must_not_contain: [1.10]
contracts:
  - {name: a, input: hi, passRate: 1, <<: [*one, *two], assertions: *checks}
`);
  expect(contracts[0].gate).toMatchObject({ sample: 3, passRate: 1, adaptive: false });
  expect(contracts[0].assertions).toMatchObject([{ line: 5, rule: { keywords: ['1.10'] } }]);
});

it("adds the defaults' assertions, and lets a contract replace their other keys", async () => {
  const { contracts } = await load(`agent: mock
defaults:
  input: shared
  timeout: 10s
  assertions: [{must_not_error: true}, {max_steps: 3}]
  always: [{must_not_call_tool: drop}]
contracts:
  - name: plain
  - name: own
    timeout: 1s
    turns: [{input: one, assertions: [{max_steps: 1}]}, {input: two}]
    assertions: [{must_not_error: false}]
`);
  expect(contracts).toMatchObject([
    {
      timeoutMs: 10_000,
      turns: [{ input: 'shared' }],
      assertions: [{}, {}],
      always: [{ line: 6 }],
    },
    {
      timeoutMs: 1000,
      turns: [
        { input: 'one', assertions: [{ line: 11 }] },
        { input: 'two', assertions: [] },
      ],
      assertions: [{ rule: { steps: 3 } }, { rule: { enforced: false } }],
      always: [{ line: 6 }],
    },
  ]);
});

it.each([
  ['{}', 'sample: 5', { sample: 5, recheck: null }],
  ['{}', 'recheck: false', { sample: 5, recheck: null }],
  ['{sample: 8}', 'recheck: 30', { sample: 8, recheck: 30 }],
  ['{recheck: 10}', 'sample: 30', { sample: 30, recheck: null }],
  ['{recheck: 10}', 'confidence: 0.95', { sample: 50, recheck: null, confidence: 0.95 }],
  ['{confidence: 0.95}', 'confidence: false', { sample: 5, recheck: 20, confidence: null }],
])('makes a gate from defaults %s and %s', async (defaults, own, gate) => {
  const { contracts } = await load(`${withContract(own, CHECKED)}defaults: ${defaults}`);
  expect(contracts[0].gate).toMatchObject(gate);
});

it('gives a strict confidence gate a sample that can pass', async () => {
  const { contracts } = await load(withContract('confidence: 0.95', 'passRate: 0.99', CHECKED));
  expect(contracts[0].gate.sample).toBeGreaterThanOrEqual(Math.log(0.05) / Math.log(0.99));
});

const LAYERED = `agent: openai
agentConfig: {model: big, temperature: 0, tools: [{function: {name: t}}]}
judge: {agent: openai, agentConfig: {model: judge}}
defaults: {input: hi, ${CHECKED}, agentConfig: {maxSteps: 2}}
contracts: [{name: a}, {name: b, agentConfig: {temperature: 1}}, {name: c}]
`;

it('lays agentConfig over key by key, and shares what is the same', async () => {
  const [a, b, c] = (await load(LAYERED)).contracts.map(({ agentConfig }) => agentConfig);
  expect(b).toMatchObject({ model: 'big', temperature: 1, maxSteps: 2 });
  expect(a.temperature).toBe(0);
  expect(c).toBe(a);
  expect(b.tools).toBe(a.tools);
});

it("lays another model over every contract's, but not the judge's", async () => {
  const suite = await load(LAYERED, {}, { model: 'small', agent: 'mock' });
  expect(suite.contracts.map(({ agentConfig }) => agentConfig.model)).toEqual([
    'small',
    'small',
    'small',
  ]);
  expect(suite).toMatchObject({
    agent: 'mock',
    overrides: { agent: 'mock', model: 'small' },
    judge: { agent: 'openai', agentConfig: { model: 'judge' } },
  });
});

it("does not count the spec's own agent and model as other ones", async () => {
  const suite = await load(LAYERED, {}, { model: 'big', agent: 'openai' });
  expect(suite.overrides).toEqual({ agent: null, model: null });
});

it("accepts a required setting from any layer, and a module's own settings", async () => {
  const own = withContract(CHECKED, 'agentConfig: {command: ./run}').replace('mock', 'command');
  expect(await problemsOf(own)).toEqual([]);
  const module = `agent: ./agent.ts\nagentConfig: {anything: 1}\n${CONTRACTS}`;
  expect(await problemsOf(module, {}, { agent: 'mock' })).toEqual([]);
});

it('includes each file once, in order, with the defaults and never the spec itself', async () => {
  const file = (name: string) => `x-note: free\ncontracts:\n  - {name: ${name}, input: hi}\n`;
  const { contracts } = await load(
    `agent: mock\ndefaults: {${CHECKED}}\ninclude: ["**/*.yaml", more/a.yaml, "!more/draft.yaml"]\n`,
    {
      'more/b.yaml': file('b'),
      'more/a.yaml': file('a'),
      'more/draft.yaml': '{',
      'node_modules/x/c.yaml': '{',
    },
  );
  expect(contracts).toMatchObject([
    { name: 'a', file: 'more/a.yaml', line: 3, assertions: [{ file: 'spec.yaml', line: 2 }] },
    { name: 'b', file: 'more/b.yaml' },
  ]);
});
