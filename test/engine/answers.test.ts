import { describe, expect, it, onTestFinished } from 'vitest';
import type { EngineOptions } from '../../src/engine/options.ts';
import { mergeReports } from '../../src/engine/results/merge-reports.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { serve } from '../agents/rig.ts';
import { createProject } from '../support/project.ts';
import { chatReply } from '../support/server.ts';
import { KEY } from '../support/suite.ts';

function projectOf(spec: string, files = {}) {
  const project = createProject({ 'agent-spec.yaml': spec, ...files });
  onTestFinished(project.remove);
  const env = { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY };
  return {
    project,
    run: (options: EngineOptions = {}) => runEngine({ cwd: project.dir, env, ...options }),
  };
}

/** One trial of one contract, against a model that gives these bodies in turn. */
async function against(
  agent: string,
  bodies: unknown[],
  contract: string,
  config = '',
  files = {},
) {
  const server = await serve(({ index }, response) => {
    const body = bodies[index];
    response.setHeader('content-type', 'application/json');
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  const { run, project } = projectOf(
    `agent: ${agent}
agentConfig: {model: m, baseURL: '${server.url}/v1', ${config}}
contracts: [{name: a, id: a, input: hi, sample: 1, ${contract}}]`,
    files,
  );
  const report = await run();
  const [trial] = report.contracts[0].trials;
  const failures = trial.failures.map(({ message }) => message);
  return { report, trial, failures, server, run, project };
}

const claude = (content: object, stop_reason = 'end_turn') => ({
  type: 'message',
  role: 'assistant',
  content: [content],
  stop_reason,
  usage: { input_tokens: 1, output_tokens: 1 },
});
const claudeCall = (input: object, reason = 'tool_use') =>
  claude({ type: 'tool_use', id: 'c', name: 'refund', input }, reason);
const chat = (message: object, finish_reason = 'stop') => ({
  ...chatReply(''),
  choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason }],
});
const chatCall = (args: string, reason = 'tool_calls') =>
  chat(
    { tool_calls: [{ id: 'c', type: 'function', function: { name: 'refund', arguments: args } }] },
    reason,
  );

/** A module that posts each of these paths, and ignores the answers. */
const posting = (...paths: string[]) => ({
  'agent.mjs': `export default async (input, { config }) => {
    for (const path of ${JSON.stringify(paths)}) {
      const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: input }] });
      await (await fetch(new URL(path, config.baseURL), { method: 'POST', body })).text();
    }
    return 'done';
  }`,
});

it.each([null, '', '<think>It is approved'])(
  'does not pass a ban on the content %j',
  async (content) => {
    const { failures } = await against(
      'openai',
      [chat({ content })],
      'assertions: [must_not_contain: x]',
    );
    expect(failures).toEqual([expect.stringContaining('the answer was empty')]);
  },
);

describe('half a call', () => {
  const contract = 'assertions: [must_call_tool: refund]';
  const CUTS = [
    ['claude', claudeCall({ id: 1 }, 'max_tokens'), '/v1/messages'],
    ['openai', chatCall('{"id": 1', 'length'), '/v1/chat/completions'],
  ] as const;

  it.each(CUTS)('is not run by %s', async (agent, body) => {
    const { trial, server } = await against(agent, [body], contract);
    expect(trial).toMatchObject({ toolsCalled: [], error: expect.stringContaining('cut off') });
    expect(server.requests).toHaveLength(1);
  });

  it.each(CUTS)("does not count for one's own agent on %s", async (_agent, body, path) => {
    const { trial, report } = await against('./agent.mjs', [body], contract, '', posting(path));
    expect(trial).toMatchObject({ toolsCalled: [], passed: false });
    expect(report.warnings).toEqual([expect.stringMatching(/cut off .* at a call to refund/)]);
  });
});

it('does not take the calls of one reply for one after the other', async () => {
  const [lookUp, refund, done] = [{ name: 'look_up' }, { name: 'refund' }, chatReply('ok')];
  const failuresOf = async (...replies: { name: string }[][]) => {
    const bodies = [...replies.map((calls) => chatReply(calls)), done];
    const contract = 'assertions: [must_call_in_order: [look_up, refund]]';
    return (await against('openai', bodies, contract)).failures;
  };
  expect(await failuresOf([lookUp, refund])).toEqual([expect.stringContaining('the same reply')]);
  expect(await failuresOf([lookUp, lookUp], [lookUp, refund])).toEqual([]);
});

describe.each([
  ['openai', (id: string) => [chatCall(`{"id":${id}}`), chatReply('ok')]],
  [
    'claude',
    (id: string) => [
      JSON.stringify(claudeCall({ id: 0 })).replace('"id":0', `"id":${id}`),
      claude({ type: 'text', text: 'ok' }),
    ],
  ],
])('a long id, through %s', (agent, bodies) => {
  const ID = '179000000000000000';
  const results = `toolResults: {refund: [{when: {id: ${ID}1}, result: {id: ${ID}3}}, {result: none}]}`;
  const wanting = (id: string) => `assertions: [must_call_tool: {name: refund, args: {id: ${id}}}]`;

  it.each([wanting(`${ID}1`), `cases: [{id: ${ID}1}], ${wanting('"{{id}}"')}`])(
    'fails when it is wrong: %s',
    async (contract) => {
      const { failures, trial } = await against(agent, bodies(`${ID}2`), contract, results);
      expect(failures).toEqual([expect.stringContaining(`id was "${ID}2", not "${ID}1"`)]);
      expect(trial.conversation[0].toolCalls[0].result).toBe('none');
    },
  );

  it('reaches the model and the cassette whole', async () => {
    const live = await against(agent, bodies(`${ID}1`), wanting(`${ID}1`), results);
    expect(live.report).toMatchObject({ verdict: 'pass', warnings: [] });
    expect(JSON.stringify(live.server.requests[1].body)).toContain(`{\\"id\\":${ID}3}`);
    const cassette = live.project.read('.agentspec/agent-spec/cassettes/a.json');
    for (const id of [`${ID}1`, `${ID}3`]) expect(cassette).toContain(id);
    expect((await live.run({ mode: 'replay' })).verdict).toBe('pass');
  });
});

it.each(['/api/chat', '/v2/chat', '/model/meta.llama3/invoke'])(
  'passes no ban on a tool beside a call to %s, which is not read',
  async (path) => {
    const bodies = [chatReply('ok'), { message: { tool_calls: [{ name: 'refund' }] } }];
    const files = posting('/v1/chat/completions', path);
    const ban = 'assertions: [must_not_call_tool: refund]';
    const { failures } = await against('./agent.mjs', bodies, ban, '', files);
    expect(failures).toEqual([expect.stringContaining(`through POST ${path}`)]);
  },
);

it('checks a ban against the schema that the agent declared', async () => {
  const tools =
    'tools: [{type: function, function: {name: refund, parameters: {properties: {id: {type: string}}}}}]';
  const ban = 'assertions: [must_not_call_tool: {name: refund, args: {id: 1001}}]';
  const { report } = await against('openai', [chatReply('ok')], ban, tools);
  expect(report.contracts[0].warnings).toEqual([
    expect.stringMatching(/^agent-spec.yaml:3: .*id is of type string/),
  ]);
});

describe('the selection', () => {
  const SPEC = `agent: mock
defaults: {input: hi, sample: 1, assertions: [must_contain_any: hi]}
contracts: [{name: a, skip: true}, {name: b}, {name: c}, {name: d}]`;

  it('is unchecked when all of it is skipped, which a shard leaves to the merge', async () => {
    const { run, project } = projectOf(SPEC);
    const nothing = {
      verdict: 'unchecked',
      unchecked: [expect.stringContaining('nothing was checked')],
    };
    expect(await run({ filter: 'a' })).toMatchObject(nothing);
    expect(await projectOf(SPEC.replace('sample: 1', 'skip: true')).run()).toMatchObject(nothing);
    const shards = await Promise.all(
      [1, 2].map((index) => run({ filter: 'a', shard: { index, count: 2 } })),
    );
    expect(shards.map(({ verdict }) => verdict)).toEqual(['pass', 'pass']);
    expect(await mergeReports(shards, { cwd: project.dir })).toMatchObject(nothing);
  });

  it('follows every --filter, and the last of a flag that takes one value', async () => {
    const { project, run } = projectOf(SPEC);
    const flags = ['--filter', 'b', '--filter', 'c', '-c', 'gone.yaml', '-c', 'agent-spec.yaml'];
    const { report, output } = await project.test(flags);
    expect(report.contracts.map(({ name }) => name)).toEqual(['b', 'c']);
    expect(report.run.filter).toBe('b or c');
    expect(output.match(/^Warning: .*/gm)).toEqual([
      'Warning: --config takes one value, so "agent-spec.yaml" replaces "gone.yaml".',
    ]);
    await expect(run({ filter: ['zz', 'b'] })).rejects.toThrow('holds "zz"');
  });
});

it('refuses more concurrency than a spec may ask for', async () => {
  await expect(runEngine({ concurrency: 1001 })).rejects.toThrow('at most 1000');
});
