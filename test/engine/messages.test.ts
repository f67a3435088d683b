import { expect, it } from 'vitest';
import { runSuite } from '../../src/index.ts';
import { createProject } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';
import { startEngine } from './support.ts';

const messages = [
  { role: 'user', content: 'Cancel ZFA04Y' },
  { role: 'assistant', content: 'Shall I?' },
];
const assertions = [{ must_contain_any: 'good' }];

async function run(top: object, contract: object, files: Record<string, string> = {}) {
  const contracts = [{ name: 'c', sample: 1, assertions, ...contract }];
  const spec = JSON.stringify({ ...top, contracts });
  using project = createProject({ 'agent-spec.yaml': spec, ...files });
  return (await runSuite({ cwd: project.dir })).contracts;
}

it.each([
  ['openai', {}, 'messages', 'assistant'],
  ['openai', { api: 'responses' }, 'input', 'assistant'],
  ['claude', {}, 'messages', 'assistant'],
  ['gemini', {}, 'contents', 'model'],
])('has %s %j send them ahead of the input', async (agent, config, field, role) => {
  const sent: any[] = [];
  await using server = await startServer(({ body }, response) => {
    sent.push(...body[field]);
    response.statusCode = 400;
    return { error: { message: 'prompt is too long' } };
  });
  const agentConfig = { model: 'm', baseURL: server.url, apiKey: 'made-up-key', ...config };
  await run({ agent, agentConfig }, { messages, input: 'Yes' });
  expect(sent.map((each) => [each.role, each.content ?? each.parts[0].text])).toEqual([
    ['user', 'Cancel ZFA04Y'],
    [role, 'Shall I?'],
    ['user', 'Yes'],
  ]);
});

const ECHO = {
  'agent.mjs': `export default (input, { history }) =>
    [...history.splice(0).map(({ content }) => content), input].join('|');`,
};

it("starts each turn's history with them, whatever the agent did to the last", async () => {
  const turns = [{ input: 'a' }, { input: 'b' }];
  const [{ trials }] = await run({ agent: './agent.mjs' }, { messages, turns }, ECHO);
  expect(trials[0].output).toBe('Cancel ZFA04Y|Shall I?|a|Cancel ZFA04Y|Shall I?|a|b');
});

it.each([
  ['rows.jsonl', JSON.stringify({ chat: [...messages, { role: 'user', content: 'Yes' }] })],
  [
    'rows.csv',
    `chat\n"${JSON.stringify([...messages, { role: 'user', content: 'Yes' }]).replaceAll('"', '""')}"\n`,
  ],
])("takes the list from %s, and the user's last message as the input", async (cases, rows) => {
  const contract = { messages: '{{chat}}', cases };
  const [{ trials }] = await run({ agent: './agent.mjs' }, contract, { ...ECHO, [cases]: rows });
  expect(trials[0].conversation).toMatchObject([
    { input: 'Yes', output: 'Cancel ZFA04Y|Shall I?|Yes' },
  ]);
});

it.each([
  [{ messages }, 'has no input'],
  [{ messages: [{ role: 'system', content: 'Be brief' }] }, 'A system prompt goes in agentConfig'],
  [{ input: 'a', messages: [{ role: 'user' }] }, 'messages[0].content is missing'],
])('refuses %j', async (contract, problem) => {
  await expect(run({ agent: 'mock' }, contract)).rejects.toThrow(problem);
});

it('does not pass a service that is never sent them', async () => {
  await using server = await startServer(({ body }) => ({
    output: body.history?.length === 2 ? 'good' : 'bad',
  }));
  const verdictWith = async (body?: object) => {
    const top = { agent: 'http', agentConfig: { url: server.url, body } };
    return (await run(top, { messages, input: 'Yes' }))[0].verdict;
  };
  expect([await verdictWith(), await verdictWith({ text: '{{input}}' })]).toEqual([
    'pass',
    'error',
  ]);
});

it('counts them in the hash of the input, and shows them to the judge as context', async () => {
  await using engine = await startEngine();
  engine.model.judge = (prompt) => prompt.includes('Shall I?');
  const judged = { assertions: [{ must_satisfy: 'It asked first' }] };
  const [none, empty, some] = [
    await engine.run(judged),
    await engine.run({ ...judged, messages: [] }),
    await engine.run({ ...judged, messages }),
  ];
  expect([none.verdict, some.verdict]).toEqual(['fail', 'pass']);
  expect(empty.hashes).toEqual(none.hashes);
  expect(some.hashes.input).not.toBe(none.hashes.input);
});

it.each([
  ['[]', 1],
  ['history', 0],
  ['[{ role: "system", content: JSON.stringify(history.slice(-1), null, 1) }]', 0],
])('warns if no message reaches the model: %s', async (earlier, count) => {
  await using server = await startServer(() => chatReply('Fine'));
  const contracts = [{ name: 'c', messages, input: 'No', assertions: [{ must_not_error: true }] }];
  using project = createProject({
    'agent-spec.yaml': JSON.stringify({ agent: './agent.mjs', contracts }),
    'agent.mjs': `export async function run(content, { history }) {
      const body = JSON.stringify({ model: 'm', messages: [...${earlier}, { role: 'user', content }] });
      const headers = { 'content-type': 'application/json' };
      return (await fetch('${server.url}/chat/completions', { method: 'POST', headers, body })).text();
    }`,
  });
  const { warnings, totals } = await runSuite({ cwd: project.dir, sample: 1 });
  expect(totals.liveCalls).toBe(1);
  expect(warnings.filter((text) => text.includes('reached the model'))).toHaveLength(count);
});
