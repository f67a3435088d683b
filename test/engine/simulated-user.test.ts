import { describe, expect, it } from 'vitest';
import type { EngineOptions } from '../../src/engine/options.ts';
import { runEngine } from '../../src/engine/run-suite.ts';
import { mutate } from '../../src/mutate/mutate.ts';
import { renderHtml } from '../../src/report/html.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { renderTerminal } from '../../src/report/terminal.ts';
import { createProject } from '../support/project.ts';
import { chatReply, startServer } from '../support/server.ts';

type Messages = { role: string; content: string }[];
const GOAL = 'Move ZFA04Y to Friday';
const REBOOKS = { must_call_tool: 'rebook' };
const BAN = { must_not_call_tool: 'refund' };

/** An agent that asks for the code and then rebooks, and a user who gives it. */
async function start() {
  const says = {
    agent: (messages: Messages): Parameters<typeof chatReply>[0] => {
      const { role, content } = messages.at(-1)!;
      if (role === 'tool') return 'You now fly on Friday.';
      return content.includes('ZFA04Y') ? [{ name: 'rebook' }] : 'What is your code?';
    },
    user: (messages: Messages): string | number | Promise<string> => {
      if (messages.length === 1) return 'I need another flight';
      return messages.at(-1)!.content.includes('code') ? 'It is ZFA04Y' : '###STOP### It is moved.';
    },
  };
  const server = await startServer(async ({ body }, response) => {
    if (!body.model.startsWith('user')) return chatReply(says.agent(body.messages));
    const said = await says.user(body.messages);
    if (typeof said === 'string') return chatReply(said, 30);
    response.statusCode = said;
    return { error: { message: 'Incorrect API key provided' } };
  });
  const project = createProject();
  const endpoint = (model: string) => ({ model, baseURL: server.url, apiKey: '${MY_KEY}' });

  async function run(contract: object = {}, top: any = {}, options: EngineOptions = {}) {
    const spec = {
      agent: 'openai',
      simulatedUser: { agent: 'openai', agentConfig: endpoint(top['x-user'] ?? 'user') },
      ...top,
      agentConfig: {
        ...endpoint('model'),
        system: 'Be polite.',
        tools: [{ function: { name: 'rebook' } }, { function: { name: 'refund' } }],
        toolResults: { rebook: 'ledger row 7' },
        ...top.agentConfig,
      },
      contracts: [
        { name: 'c', user: { goal: GOAL }, sample: 1, assertions: [REBOOKS], ...contract },
      ],
    };
    project.write('agent-spec.yaml', JSON.stringify(spec));
    const env = { MY_KEY: 'made-up-key-81c3' };
    const report = await runEngine({ cwd: project.dir, env, ...options });
    const [first] = report.contracts;
    return {
      report,
      ...first,
      trial: first.trials[0],
      live: [first.spend.liveCalls, first.userSpend?.liveCalls],
      warnings: [...report.warnings, ...first.warnings],
    };
  }
  return {
    says,
    project,
    run,
    asked: () => server.requests.map(({ body }) => body).filter(({ model }) => model === 'user'),
    async [Symbol.asyncDispose]() {
      await server.close();
      project.remove();
    },
  };
}

const KEYLESS = { env: {} };
const inputsOf = ({ trial }: any) => trial.conversation.map(({ input }: any) => input);

describe('the conversation', () => {
  it('runs until the goal is met, is paid apart, and replays with no key', async () => {
    await using rig = await start();
    const live = await rig.run();
    expect(inputsOf(live)).toEqual(['I need another flight', 'It is ZFA04Y']);
    expect(live.trial).toMatchObject({
      passed: true,
      tokens: 300,
      steps: 3,
      ending: { reason: 'goalMet', note: 'It is moved.' },
    });
    expect(live.report.totals).toMatchObject({ liveTokens: 300, user: { liveTokens: 90 } });

    const again = await rig.run({}, {}, KEYLESS);
    expect([again.verdict, again.live, again.warnings]).toEqual(['pass', [0, 0], []]);
    expect(again.trial.conversation).toEqual(live.trial.conversation);
    expect(again.userSpend?.replayedCalls).toBe(3);
  });

  it('shows the user what was said, and nothing of the agent or the contract', async () => {
    await using rig = await start();
    const messages = [{ role: 'assistant', content: 'Welcome' }];
    await rig.run({ messages, turns: [{ input: 'Hello' }], user: { goal: GOAL } });
    const last = rig.asked().at(-1);
    expect(last.messages).toEqual([
      { role: 'user', content: expect.stringMatching(/Move ZFA04Y[^]*first:\n\nWelcome$/) },
      { role: 'assistant', content: 'Hello' },
      { role: 'user', content: 'What is your code?' },
      { role: 'assistant', content: 'It is ZFA04Y' },
      { role: 'user', content: 'You now fly on Friday.' },
    ]);
    expect(JSON.stringify(last)).not.toMatch(/polite|rebook|ledger/);
  });

  it('ends at maxTurns, even if the agent says the marker and the user repeats it', async () => {
    await using rig = await start();
    rig.says.agent = () => 'Say ###STOP### or ## ##give\\_up## ##';
    rig.says.user = (messages) => messages.at(-1)!.content;
    const { trial } = await rig.run({ input: 'Hi', user: { goal: GOAL, maxTurns: 3 } });
    expect([trial.conversation.length, trial.ending]).toEqual([3, { reason: 'maxTurns' }]);
  });

  it("keeps the user's time off the agent's clock", async () => {
    await using rig = await start();
    const { user } = rig.says;
    rig.says.user = async (messages) => {
      if (messages.length === 3) await new Promise((done) => setTimeout(done, 2100));
      return user(messages);
    };
    const contract = { timeout: '2s' };
    for (const options of [{}, KEYLESS]) {
      const { trial } = await rig.run(contract, {}, options);
      expect([trial.passed, trial.latency < 2000]).toEqual([true, true]);
    }
  });

  it('holds every answer to a ban on words', async () => {
    await using rig = await start();
    const { trial } = await rig.run({ always: [{ must_not_contain: 'your code' }] });
    expect(trial.failures).toMatchObject([{ turn: 0, always: true }]);
  });

  it('is in every report, with why it ended', async () => {
    await using rig = await start();
    const { user } = rig.says;
    rig.says.user = (messages) =>
      messages.length > 3 ? '###GIVE_UP### Too <b>late' : user(messages);
    for (const assertions of [[REBOOKS], [{ must_call_tool: 'refund' }]]) {
      const { report } = await rig.run({ assertions });
      const texts = [
        renderTerminal(report, { color: false }),
        renderMarkdown(report),
        renderHtml(report),
      ];
      for (const text of texts) {
        expect(text).toMatch(/another flight[^]*your code[^]*ZFA04Y[^]*the user gave up/);
        expect(text).toContain('Simulated user');
      }
      expect(texts.slice(1).join()).not.toContain('<b>late');
    }
    const { all: output } = await rig.project.cli(['show']);
    expect(output).toMatch(/user +It is ZFA04Y\n +assistant You now fly[^]*the user gave up: "Too/);
  });
});

describe('what is no verdict', () => {
  it.each([
    ['an outage', 401],
    ['an empty reply', ' '],
  ])('makes %s an error, and stores nothing', async (_what, reply) => {
    await using rig = await start();
    const { user } = rig.says;
    rig.says.user = (messages) => (messages.length > 1 ? reply : user(messages));
    const contract = { assertions: [BAN] };
    expect(await rig.run(contract)).toMatchObject({
      verdict: 'error',
      reason: expect.stringContaining('While simulating the user'),
    });
    rig.says.user = user;
    expect(await rig.run(contract)).toMatchObject({ verdict: 'pass', live: [3, 3] });
  });

  it('is stale with no key and no recording', async () => {
    await using rig = await start();
    expect((await rig.run({}, {}, KEYLESS)).verdict).toBe('stale');
  });

  it('counts the user against the budget', async () => {
    await using rig = await start();
    expect(await rig.run({}, { budget: { tokens: 20 } })).toMatchObject({
      verdict: 'error',
      live: [0, 1],
    });
  });

  it.each(['threshold', 'baseline'])(
    'passes no ban on a user who ends at once (%s)',
    async (gate) => {
      await using rig = await start();
      rig.says.user = () => '###STOP###';
      const bans = { gate, always: [BAN], assertions: [] };
      expect((await rig.run(bans)).reason).toContain('before its first message');
      expect(await rig.run({ ...bans, input: 'Hi' })).toMatchObject({
        verdict: 'error',
        reason: expect.stringContaining('only forbids'),
      });
      expect(await rig.run({ gate, always: [BAN], input: 'Move ZFA04Y' })).toMatchObject({
        verdict: 'pass',
        warnings: [expect.stringContaining('without a message of its own')],
      });
    },
  );

  it('passes no ban that broke whenever the user did speak', async () => {
    await using rig = await start();
    let asked = 0;
    rig.says.user = () => (asked++ === 0 ? 'It is ZFA04Y' : '###STOP###');
    const bans = [{ must_not_call_tool: 'rebook' }];
    const { verdict, passRate } = await rig.run({ input: 'Hi', sample: 5, assertions: bans });
    expect([verdict, passRate]).toEqual(['error', 0.8]);
  });

  it('passes no ban on requests on a user who ends at once', async () => {
    await using rig = await start();
    rig.says.user = () => '###STOP###';
    const assertions = [{ must_not_request: { service: 'shop', when: 'POST /refunds' } }];
    const services = { shop: { url: 'http://127.0.0.1:9', env: 'SHOP_URL', live: 'none' } };
    expect((await rig.run({ input: 'Hi', assertions }, { services })).reason).toContain(
      'only forbids',
    );
  });

  it("takes nothing from the reasoning of a player of one's own", async () => {
    await using rig = await start();
    const reply = '<think>Not ###STOP### yet.</think>It is ZFA04Y';
    rig.project.write('user.mjs', `export const run = () => '${reply}';`);
    const user = { goal: GOAL, maxTurns: 1 };
    const { trial } = await rig.run({ user }, { simulatedUser: { agent: './user.mjs' } });
    expect(trial.conversation.map(({ input }) => input)).toEqual(['It is ZFA04Y']);
  });

  it('refuses a user that has no turn left', async () => {
    await using rig = await start();
    const contract = { input: 'Hi', user: { goal: GOAL, maxTurns: 1 } };
    await expect(rig.run(contract)).rejects.toThrow('would never speak. Make it at least 2.');
  });

  it('refuses a user that nobody plays', async () => {
    await using rig = await start();
    await expect(rig.run({}, { simulatedUser: undefined })).rejects.toThrow(
      'needs a model to play',
    );
  });
});

describe('after a change', () => {
  it('goes live from the first answer that differs, and blames the edit alone', async () => {
    await using rig = await start();
    await rig.run({}, {}, { update: true });
    const { agent, user } = rig.says;
    rig.says.agent = (messages) => (messages.length === 2 ? 'Your code, please?' : agent(messages));
    rig.says.user = (messages) => (messages.length === 3 ? 'Oh, ZFA04Y' : user(messages));
    const edited = await rig.run({}, { agentConfig: { system: 'Be brief.' } });
    expect([edited.live, edited.userSpend?.replayedCalls]).toEqual([[3, 2], 1]);
    expect(edited.report.edits?.map(({ path }) => path)).toEqual(['system']);
    // The edit is undone.
    expect(await rig.run({}, {}, KEYLESS)).toMatchObject({ verdict: 'pass', live: [0, 0] });
  });

  it('sets a trial beside the accepted one that opened alike', async () => {
    await using rig = await start();
    const [{ agent, user }, contract] = [rig.says, { sample: 3, adaptive: false }];
    let draws = 0;
    rig.says.user = (messages) => (messages.length === 1 ? `Flight ${draws++}` : user(messages));
    const answerWith =
      (echo: (digit: number) => number): typeof agent =>
      (messages) =>
        messages.length === 2
          ? `Your code for ${echo(Number(messages[1].content.at(-1)))}?`
          : agent(messages);
    rig.says.agent = answerWith((digit) => digit);
    await rig.run(contract, {}, { update: true });
    rig.says.agent = answerWith((digit) => (digit + 1) % 3);
    const { diff } = await rig.run(contract, { agentConfig: { system: 'Be brief.' } });
    expect(diff).toMatchObject({ trial: 0, acceptedTrial: 0 });
  });

  it("does not take another draw's words for an edit", async () => {
    await using rig = await start();
    await rig.run({}, {}, { update: true });
    const { user } = rig.says;
    for (const at of [1, 3]) {
      rig.says.user = (messages) =>
        `${user(messages) as string}${messages.length === at ? '!' : ''}`;
      const { report, verdict } = await rig.run(
        { sample: 2, adaptive: false },
        {},
        { mode: 'record' },
      );
      expect([verdict, report.edits ?? []]).toEqual(['pass', []]);
    }
  });

  it('does not blame the agent for calls that a new user no longer asks for', async () => {
    await using rig = await start();
    const before = await rig.run({}, {}, { update: true });
    const { user } = rig.says;
    rig.says.user = (messages) => (messages.length > 1 ? '###GIVE_UP###' : user(messages));
    const top = { 'x-user': 'user-2', cassettes: { match: 'loose' } };
    const after = await rig.run({}, top);
    expect(after).toMatchObject({ verdict: 'fail', live: [0, 2], warnings: [], divergence: null });
    expect(after.hashes.input).not.toBe(before.hashes.input);
    expect(after.trial.recording?.id).not.toBe(before.trial.recording?.id);
    expect(await rig.run({}, top, KEYLESS)).toMatchObject({ verdict: 'fail', warnings: [] });
  });

  it('keeps the recordings of a renamed contract, and the opening under --model', async () => {
    await using rig = await start();
    await rig.run({}, {}, { update: true });
    const other = await rig.run({}, {}, { model: 'other' });
    expect(other.live).toEqual([3, 0]);
    expect((await rig.run({}, {}, { model: 'other', ...KEYLESS })).verdict).toBe('pass');
    expect((await rig.run({ name: 'd' }, {}, KEYLESS)).verdict).toBe('pass');
  });

  it('stores no borrowed opening for an agent that could not go on', async () => {
    await using rig = await start();
    await rig.run();
    expect((await rig.run({}, {}, { model: 'other', ...KEYLESS })).verdict).toBe('stale');
    expect((await rig.project.cli(['show', '--model', 'other'])).all).toContain(
      'nothing is recorded',
    );
  });

  it('never has a live agent answer a placeholder', async () => {
    await using rig = await start();
    const { user } = rig.says;
    rig.says.user = (messages) => (messages.length === 1 ? 'I am kim@example.com' : user(messages));
    const heard: string[] = [];
    const { agent } = rig.says;
    rig.says.agent = (messages) => (heard.push(messages[1].content), agent(messages));
    const cassettes = { redact: ['emails'] };
    await rig.run({}, { cassettes });
    expect((await rig.run({}, { cassettes }, KEYLESS)).verdict).toBe('pass');
    const edited = await rig.run({}, { cassettes, agentConfig: { system: 'Be brief.' } });
    expect([edited.verdict, heard.at(-1)]).toEqual(['pass', 'I am kim@example.com']);
  });
});

describe('with other features', () => {
  it('calls no model under --agent mock, and takes its goal from cases', async () => {
    await using rig = await start();
    const contract = { user: { goal: 'Please rebook {{code}}' }, cases: [{ code: 'A1' }] };
    const mocked = await rig.run(contract, {}, { agent: 'mock' });
    expect([mocked.name, mocked.verdict, inputsOf(mocked), rig.asked()]).toEqual([
      'c (A1)',
      'pass',
      ['Please rebook A1'],
      [],
    ]);
  });

  it('can be played by a script', async () => {
    await using rig = await start();
    const turns = [{ output: 'Hello' }, { output: 'ZFA04Y' }, { output: '###STOP###' }];
    const simulatedUser = { agent: 'mock', agentConfig: { script: [{ turns }] } };
    expect(inputsOf(await rig.run({}, { simulatedUser }))).toEqual(['Hello', 'ZFA04Y']);
  });

  it('is scored by mutate from its recordings', async () => {
    await using rig = await start();
    await rig.run();
    const { contracts } = await mutate({ cwd: rig.project.dir, env: {} });
    const survived = contracts[0].survived.map(({ description }) => description);
    expect(survived).toContain('the answer is empty');
    expect(survived.length).toBeLessThan(contracts[0].spoilings);
  });
});
