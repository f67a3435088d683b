import { expect, it } from 'vitest';
import { startOwnAgent } from '../support/own-agent.ts';
import { chatReply } from '../support/server.ts';
import { KEY } from '../support/suite.ts';

const good = () => chatReply('good');
const trialOf = ({ report }) => report.contracts[0].trials[0];

it('tells one message apart by model, tools and system prompt', async () => {
  const code = `
    const tools = [{ type: 'function', function: { name: 'look_up' } }];
    const under = (content) => () => ask([{ role: 'system', content }, user('hi')], { model: 'B' });
    const calls = [() => ask([user('hi')], { model: 'A', tools }), under('X'), under('Y')];
    const answers = [];
    for (const n of process.env.ORDER) answers[n] = await calls[n]();
    return answers.join();`;
  await using suite = await startOwnAgent({ code }, ({ index }) => chatReply(`good ${index}`));
  for (const ORDER of ['012', '210']) {
    const run = await suite.project.test([], { ...suite.env, ORDER });
    expect(trialOf(run).output).toBe('good 0,good 1,good 2');
  }
  expect(suite.server.requests).toHaveLength(3);
});

it('gives each of three calls at once its own answer, in whatever order they start', async () => {
  const code = `
    const calls = [...process.env.ORDER].map(async (name) => name + ': ' + (await ask([user(name)])));
    return (await Promise.all(calls)).sort().join();`;
  const allArrived = Promise.withResolvers<void>();
  await using suite = await startOwnAgent({ code }, async ({ body, index }) => {
    if (index === 2) allArrived.resolve();
    await allArrived.promise;
    return chatReply(`good ${body.messages[0].content}`);
  });
  for (const ORDER of ['abc', 'cba']) {
    const run = await suite.project.test([], { ...suite.env, ORDER });
    expect(trialOf(run).output).toBe('a: good a,b: good b,c: good c');
  }
  expect(suite.server.requests).toHaveLength(3);
});

it('replays past a fresh UUID and fresh call ids, but not past another order', async () => {
  const code = `
    const [session, id] = [crypto.randomUUID(), 'call_' + Math.random()];
    const question = user('Session ' + session + ', order 1001');
    const [call] = (await reply([question])).tool_calls;
    if (JSON.parse(call.function.arguments).session !== session) throw new Error('an old session');
    return ask([
      question,
      { role: 'assistant', tool_calls: [{ ...call, id }] },
      { role: 'tool', tool_call_id: id, content: 'shipped' },
    ]);`;
  await using suite = await startOwnAgent(
    { code, top: { cassettes: { ignore: ['uuids'] } } },
    ({ body: { messages } }) =>
      messages.length > 1
        ? good()
        : chatReply([
            { name: 'find', args: { session: /[\da-f-]{36}/.exec(messages[0].content)![0] } },
          ]),
  );
  await suite.live();
  expect((await suite.keyless()).report.totals).toMatchObject({ passed: 1, replayedCalls: 2 });

  suite.project.edit('agent.mjs', '1001', '1002');
  const { exitCode, output } = await suite.keyless();
  expect(exitCode).toBe(3);
  expect(output).toMatch(/1001[^]*1002/);
});

it("suggests ignoring the system prompt's time, and then still counts a tool's dates", async () => {
  const code = `
    const call = { id: 'a', type: 'function', function: { name: 'find', arguments: '{}' } };
    return ask([
      { role: 'system', content: 'It is now 2026-03-14T09:30:12.345Z.' },
      user(input),
      { role: 'assistant', tool_calls: [call] },
      { role: 'tool', tool_call_id: 'a', content: 'It arrives on 2026-04-02.' },
    ]);`;
  await using suite = await startOwnAgent({ code, top: { cassettes: { ignore: [] } } }, good);
  await suite.live();
  suite.project.edit('agent.mjs', '14T09:30:12.345', '15T10:02:59.001');
  const later = await suite.keyless();
  expect(later.exitCode).toBe(3);
  expect(later.output).toMatch(/ignore.*dates.*system/);

  suite.project.edit('agent-spec.yaml', '[]', '[{ pattern: dates, in: system }]');
  expect((await suite.keyless()).exitCode).toBe(0);
  suite.project.edit('agent.mjs', '04-02', '04-03');
  expect((await suite.keyless()).exitCode).toBe(3);
});

it('names the contract, trial, turn and field of a changed word, and masks secrets', async () => {
  const code = `
    const first = await reply([user(input)]);
    return ask([user(input), first, user('Use ' + process.env.OPENAI_API_KEY + ' quickly')]);`;
  await using suite = await startOwnAgent({ code }, good);
  await suite.live();
  suite.project.edit('agent.mjs', 'quickly', 'slowly');
  const { output, report } = await suite.live();
  expect(report.contracts[0].divergence).toMatchObject({ trial: 0, turn: 1 });
  expect(output).toMatch(/contract 0[^]*trial 1\b.*\b2\b[^]*messages\[2][^]*quickly[^]*slowly/i);
  expect(output).toContain('[REDACTED');
  expect(output + JSON.stringify(report)).not.toContain(KEY);
});
