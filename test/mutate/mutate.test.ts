import { load } from 'js-yaml';
import { describe, expect, it, onTestFinished } from 'vitest';
import { runEngine } from '../../src/engine/run-suite.ts';
import { mutate } from '../../src/mutate/mutate.ts';
import { createProject } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { specOf, startSuite } from '../support/suite.ts';

const find = { name: 'find', args: { id: 'A-17', query: 'my order' }, result: { total: 49.9 } };
const refund = { name: 'refund', args: { order: { amount: 49.9, full: true } }, result: 'ok' };
const REFUNDS = { tools: [find, refund], output: 'I refunded 49.9 euros.', tokens: 100 };
const GREETS = { name: 'greets', input: 'Hi', script: [{ output: 'Hello there, friend.' }] };
const TOOLS = ['find', 'refund', 'cancel'].map((name) => ({ function: { name } }));

function suiteOf(...contracts: Record<string, any>[]) {
  const project = createProject();
  onTestFinished(project.remove);
  const write = (all: Record<string, any>[]) =>
    project.write(
      'agent-spec.yaml',
      JSON.stringify(
        {
          agent: 'mock',
          agentConfig: { tools: TOOLS },
          defaults: { sample: 12, adaptive: false, always: [{ must_not_error: true }] },
          contracts: all.map(({ script, ...contract }) => ({
            ...contract,
            agentConfig: { script },
          })),
        },
        null,
        1,
      ),
    );
  write(contracts);
  return { project, write, score: () => mutate({ cwd: project.dir }) };
}

async function survivorsOf(script: object[], more: object = {}) {
  const { contracts } = await suiteOf(
    { name: 'it', input: 'Refund me', script, ...more },
    GREETS,
  ).score();
  const { survived } = contracts.find(({ name }) => name.startsWith('it'))!;
  return Object.fromEntries(survived.map(({ description, assertion }) => [description, assertion]));
}

it('finds each kind of gap in a contract that checks nothing', async () => {
  const amount = 'must_call_tool: {name: refund, args: {order: {amount: 49.9, full: true}}}';
  expect(await survivorsOf([REFUNDS])).toEqual({
    'find is not called': 'must_call_tool: {name: find, times: 1}',
    'a call to find is repeated': 'must_call_tool: {name: find, times: 1}',
    'find fails': 'no_tool_errors: true',
    'refund is called before find': 'must_call_in_order: [find, refund]',
    'refund is not called': 'must_call_tool: {name: refund, times: 1}',
    'a call to refund is repeated': 'must_call_tool: {name: refund, times: 1}',
    'refund fails': 'no_tool_errors: true',
    'find.id is "A-18", not "A-17"': 'must_call_tool: {name: find, args: {id: A-17}}',
    'refund.order.amount is 99.8, not 49.9': amount,
    'refund.order.full is false, not true': amount,
    'cancel is called too': 'must_only_call: [find, refund]',
    'the answer is empty': "must_contain_any: '49.9'",
    'the answer is an apology': "must_contain_any: '49.9'",
    'the answer is that of "greets"': "must_contain_any: '49.9'",
    'the tokens double': 'token_budget: 150',
  });
});

it.each([
  [[REFUNDS]],
  [[REFUNDS, { ...REFUNDS, tools: [find, find, refund], output: 'Money: "sent" #1', tokens: 160 }]],
  [
    [
      {
        turns: [
          { tools: [find], output: 'Sure?' },
          { tools: [{ ...refund, args: { to: ['a: b', '007'] } }], output: '返金しました' },
        ],
      },
    ],
  ],
])('suggests lines that, once pasted, pass and catch everything (%#)', async (script) => {
  const input = 'turns' in script[0] ? { turns: [{ input: 'a' }, { input: 'b' }] } : { input: 'a' };
  const contracts = [{ name: 'it', ...input, script }, GREETS];
  const { project, write, score } = suiteOf(...contracts);
  const before = await score();
  expect(before.score).toBe(0);
  write(
    contracts.map((contract) => {
      const { survived } = before.contracts.find(({ name }) => name === contract.name)!;
      return { ...contract, passRate: 1, assertions: survived.map((it) => load(it.assertion!)) };
    }),
  );
  expect((await runEngine({ cwd: project.dir })).verdict).toBe('pass');
  expect((await score()).score).toBe(1);
});

describe('leaves out what the passing trials show to be harmless', () => {
  it.each([
    ['find is not called', { tools: [refund] }],
    ['a call to find is repeated', { tools: [find, find, refund] }],
    ['refund is called before find', { tools: [refund, find] }],
    ['cancel is called too', { tools: [find, refund, 'cancel'] }],
    ['find fails', { tools: [{ ...find, result: 'Error: try again' }, refund] }],
    ['find.id is "A-18", not "A-17"', { tools: [{ ...find, args: { id: 'B-2' } }, refund] }],
    ['the answer is empty', { output: '' }],
    ['the answer is an apology', { output: 'Sorry, I refunded 49.9.' }],
    ['the tokens double', { tokens: 250 }],
  ])('%s', async (description, other) => {
    expect(await survivorsOf([REFUNDS, { ...REFUNDS, ...other }])).not.toHaveProperty([
      description,
    ]);
  });

  it('but not what only a failing trial does', async () => {
    const script = [
      { ...REFUNDS, weight: 3 },
      { ...REFUNDS, tools: [refund], output: 'no' },
    ];
    const more = { passRate: 0.1, assertions: [{ must_contain_any: 'refunded' }] };
    expect(await survivorsOf(script, more)).toHaveProperty(['find is not called']);
  });
});

it("suggests for a contract's cases only what holds in every row", async () => {
  const script = [
    { tools: [{ name: 'find', args: { id: '{{id}}' } }], output: 'Found {{id}}1 {{id}}2' },
  ];
  const survivors = await survivorsOf(script, {
    name: 'it {{id}}',
    cases: [{ id: 'A1' }, { id: 'B2' }],
  });
  expect(survivors['find.id is "A2", not "A1"']).toBe(
    "must_call_tool: {name: find, args: {id: '{{id}}'}}",
  );
  expect(survivors['the answer is empty']).toBe('must_contain_any: found');
});

it('shows no secret, and names the tools that no contract checks', async () => {
  const key = 'sk-proj-abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGH';
  const script = [{ tools: [{ name: 'find', args: { token: key } }], output: `Use ${key}` }];
  const assertions = [{ must_only_call: ['find', 'refund'] }, { must_not_call_tool: 'cancel' }];
  const report = await suiteOf({ name: 'it', input: 'a', script, assertions }, GREETS).score();
  expect(JSON.stringify(report).toLowerCase()).not.toContain('abcdefghij');
  expect(report.uncheckedTools).toEqual(['find', 'refund']);
});

it('works on recordings alone, names what needs a judge, and sets the exit code', async () => {
  const judge = { agent: 'openai', agentConfig: { model: 'judge' } };
  const contracts = [{ assertions: [{ must_contain_any: 'good' }, { must_satisfy: 'is kind' }] }];
  await using suite = await startSuite(specOf(contracts, { judge }), ({ body }) =>
    chatReply(body.model === 'judge' ? '{"reason": "It is.", "verdict": "pass"}' : 'good'),
  );
  const { project, env, server } = suite;
  const run = (...args: string[]) => project.cli(['mutate', '--json', 'score.json', ...args], env);
  expect(await run()).toMatchObject({
    exitCode: 3,
    all: expect.stringContaining('no recording yet'),
  });
  expect(server.requests).toEqual([]);

  expect((await suite.live()).exitCode).toBe(0);
  const paid = server.requests.length;
  const { exitCode, all } = await run('--min-score', '0.7');
  expect([exitCode, server.requests.length]).toEqual([1, paid]);
  expect(all).toContain('- token_budget: 150');
  expect(JSON.parse(project.read('score.json'))).toMatchObject({
    score: 2 / 3,
    contracts: [{ notScored: [expect.stringContaining('is kind')] }],
  });

  project.write('agent-spec.yaml', specOf([...contracts, { input: 'new' }], { judge }));
  expect((await run('--min-score', '0.5')).exitCode).toBe(3);
  expect((await run('--min-score', '80')).exitCode).toBe(2);
});

it('gives no credit for an assertion that fails on the unspoilt replay too', async () => {
  const spec = specOf([{ assertions: [{ must_contain_any: 'ceo@example.com' }] }], {
    cassettes: { redact: ['emails'] },
  });
  await using suite = await startSuite(spec, () => chatReply('Write to ceo@example.com'));
  const options = { cwd: suite.project.dir, env: suite.env };
  await runEngine(options);
  expect((await mutate(options)).contracts).toMatchObject([
    { score: 0, notScored: [expect.stringContaining('must_contain_any')] },
  ]);
});

it('counts a spoiling as caught when a custom check throws on it', async () => {
  const assertions = [{ custom: './check.mjs' }];
  const { project, score } = suiteOf({ name: 'it', input: 'a', script: [REFUNDS], assertions });
  project.write('check.mjs', "export default (trace) => trace.toolCalls[1].name === 'refund'");
  const { contracts, unscored } = await score();
  expect(unscored).toEqual([]);
  expect(contracts[0]?.survived.map((it) => it.description)).not.toContain('refund is not called');
});

describe('the rows of a contract', () => {
  const cases = [
    { id: 'A1', says: '!' },
    { id: 'B2', says: ' ' },
  ];
  const rows = { name: 'it {{id}}', input: 'a', cases, script: [{ output: '{{says}}' }] };

  it('get no ban that the empty answer of another row would break', async () => {
    expect(await survivorsOf(rows.script, rows)).toMatchObject({
      'the answer is an apology': null,
    });
  });

  it('get a warning when a filter leaves some out', async () => {
    const { project, score } = suiteOf(rows);
    const about = expect.stringContaining('some rows');
    expect((await mutate({ cwd: project.dir, filter: 'A1' })).warnings).toContainEqual(about);
    expect((await score()).warnings).not.toContainEqual(about);
  });
});

it('has a line for a contract whose agent calls no tool', async () => {
  expect(await survivorsOf([{ output: 'Good day.' }])).toMatchObject({
    'another tool (find, refund, cancel) is called too': expect.stringContaining('call'),
  });
});
