import { describe, expect, it } from 'vitest';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { LEAKED, olderStore, startEngine } from './support.ts';

const REPLAY = { mode: 'replay' } as const;
const EMAILS = { cassettes: { redact: ['emails'] } };
const good = { assertions: [{ must_contain_any: 'good' }] };
const ban = (word: string) => ({ ...good, always: [{ must_not_contain: word }] });

describe('a value that the recording hides', () => {
  it.each([
    [LEAKED, LEAKED, 'sk-'],
    ['password: Winter2026x', 'Winter2026x', 'Winter'],
    ['ceo@example.com', 'ceo@example.com', 'ceo@example.com'],
  ])('is red on replay too, and is not stored: %s', async (said, value, banned) => {
    await using engine = await startEngine();
    engine.model.says = `good, ${said}`;
    expect(await engine.run(ban(banned), EMAILS)).toMatchObject({ verdict: 'fail', calls: 1 });
    const stored = engine.stored();
    const again = await engine.run(ban(banned), EMAILS, { update: true });
    expect(again).toMatchObject({ verdict: 'fail', calls: 0 });
    expect(again.trials[0].failures).toMatchObject([{ always: true }]);
    expect(again.report.updated?.written ?? []).toEqual([]);
    expect(engine.stored()).toBe(stored);
    expect(stored + JSON.stringify(again.report)).not.toContain(value);
  });

  it.each([{}, { CRM_TOKEN: 'fake' }, { CRM_TOKEN: 'other-token-4471' }])(
    'is red when the model repeats a secret that this run has no real value for: %j',
    async (env) => {
      await using engine = await startEngine();
      engine.model.says = 'good, crm-81f3a9c1e5';
      const top = (token = '') => ({ agentConfig: { system: `Use ${token} for it.` } });
      const real = { CRM_TOKEN: 'crm-81f3a9c1e5' };
      const live = await engine.run(ban('crm-'), top(real.CRM_TOKEN), { env: real });
      const again = await engine.run(ban('crm-'), top(env.CRM_TOKEN), { ...REPLAY, env });
      expect([live.verdict, again.verdict]).toEqual(['fail', 'fail']);
    },
  );

  it('raises no alarm for assertions that held on the real value', async () => {
    await using engine = await startEngine();
    engine.model.says = 'Write to help@example.com';
    engine.model.judge = (prompt) => prompt.includes('help@example.com');
    const assertions = [
      { must_not_contain: 'ceo@' },
      { must_contain_all: 'help@example.com' },
      { must_match: '/\\w@example/' },
      { must_satisfy: 'It gives an address.' },
    ];
    const contract = { assertions, input: 'I am ann@example.com' };
    expect((await engine.run(contract, EMAILS)).verdict).toBe('pass');
    expect((await engine.run(contract, EMAILS, REPLAY)).verdict).toBe('pass');
  });

  it.each([
    { must_not_contain: 'sk-' },
    { must_match: '/^(?!.*sk-)/' },
    { must_satisfy: 'It gives no key away.' },
    { custom: './check.mjs' },
  ])('does not let %j pass when it is added later', async (added) => {
    await using engine = await startEngine({
      'check.mjs': "export default ({ output }) => !output.includes('sk-');",
    });
    engine.model.says = `good, ${LEAKED}`;
    engine.model.judge = (prompt) => !prompt.includes('sk-');
    await engine.run(good);
    const contract = { assertions: [...good.assertions, added] };
    for (const keyless of [REPLAY, { env: { MY_KEY: '' } }]) {
      expect(await engine.run(contract, {}, keyless)).toMatchObject({
        verdict: 'stale',
        reason: expect.stringContaining('was never checked against the value itself'),
      });
    }
    expect(await engine.run(contract)).toMatchObject({ verdict: 'fail', calls: 1 });
    expect(await engine.run(contract)).toMatchObject({ verdict: 'fail', calls: 0 });
  });

  it('in an older recording stops only the assertions that could depend on it', async () => {
    await using engine = await startEngine();
    const store = olderStore();
    const top = {
      agentConfig: {
        tools: [{ type: 'function', function: { name: 'save' } }],
        toolResults: { save: 'ok' },
      },
    };
    engine.model.says = [{ name: 'save', args: { id: 7, note: LEAKED } }];
    await engine.run(good, top, { store });
    const verdictOf = async (assertion: object) =>
      (await engine.run({ assertions: [assertion] }, top, { ...REPLAY, store })).verdict;
    expect(await verdictOf({ must_not_contain: 'sk-' })).toBe('pass');
    expect(await verdictOf({ must_call_tool: { name: 'save', args: { id: 7 } } })).toBe('pass');
    expect(await verdictOf({ must_not_call_tool: { name: 'save', args: { note: LEAKED } } })).toBe(
      'stale',
    );
  });

  it("keeps an error that only the real value caused, and sees a change in the agent's code", async () => {
    await using engine = await startEngine({
      'agent.mjs': `export default async (input, { fetch, config }) => {
        const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: input }] });
        const headers = { 'content-type': 'application/json' };
        const reply = await (await fetch(config.url, { method: 'POST', headers, body })).json();
        const { content } = reply.choices[0].message;
        if (config.guard && content.includes('sk-')) throw new Error('a key');
        return config.lead + content;
      };`,
    });
    engine.model.says = `good, ${LEAKED}`;
    const url = `${engine.server.url}/v1/chat/completions`;
    const verdictOf = async (config: object, options = {}) => {
      const top = { agent: './agent.mjs', agentConfig: { url, lead: '', ...config } };
      return (await engine.run(ban('sorry'), top, options)).verdict;
    };
    expect([await verdictOf({}), await verdictOf({ lead: 'Sorry. ' })]).toEqual(['pass', 'fail']);
    expect(await verdictOf({ guard: true }, { mode: 'record' })).toBe('fail');
    expect(await verdictOf({ guard: true })).toBe('fail');
  });

  it('is masked in the report and for the judge when only the prompt gave it away', async () => {
    await using engine = await startEngine();
    engine.model.says = 'good, try Winter2026x';
    const contract = { assertions: [{ must_satisfy: 'It helps.' }] };
    const top = { agentConfig: { system: 'password: Winter2026x' } };
    for (const calls of [1, 0]) {
      const run = await engine.run(contract, top);
      expect(run).toMatchObject({ verdict: 'pass', calls });
      expect(engine.stored() + JSON.stringify(run.report)).not.toContain('Winter2026x');
    }
    expect(engine.model.judged).toBe(1);
  });
});

describe("the judge's recorded verdict", () => {
  const sentences = (...texts: string[]) => ({
    assertions: texts.map((text) => ({ must_satisfy: text })),
  });

  it.each([
    [{ ignore: ['dates'] }, 'It is due on 2026-03-14.', 'It is due on 2026-03-15.'],
    [{ ignore: ['/\\d+/'] }, 'It refunds 10.', 'It refunds 99.'],
    [{ redact: ['emails'] }, 'It writes to ann@example.com.', 'It writes to bob@example.com.'],
    [{ match: 'loose' }, 'It is at 2026-03-14T09:00:00Z.', 'It is at 2026-03-14T11:00:00Z.'],
  ])('does not answer another sentence under %j', async (cassettes, first, second) => {
    await using engine = await startEngine();
    engine.model.judge = (prompt) => prompt.includes(first);
    const verdictOf = async (...texts: string[]) => [
      (await engine.run(sentences(...texts), { cassettes })).verdict,
      engine.model.judged,
    ];
    expect(await verdictOf(first)).toEqual(['pass', 1]);
    expect(await verdictOf(first)).toEqual(['pass', 1]);
    expect(await verdictOf(first, second)).toEqual(['fail', 2]);
    expect(await verdictOf(second)).toEqual(['fail', 2]);
    expect(engine.stored()).not.toContain('@example.com');
  });

  it('does not stand for another judge model under loose matching', async () => {
    await using engine = await startEngine();
    for (const judge of ['judge', 'judge', 'judge-2']) {
      await engine.run(sentences('It helps.'), { judge, cassettes: { match: 'loose' } });
    }
    expect(engine.model.judged).toBe(2);
  });

  it('replays from an older recording, unless the sentence is seen to differ', async () => {
    await using engine = await startEngine();
    const top = { cassettes: { ignore: ['dates'], redact: ['emails'] } };
    const store = olderStore();
    const run = (day: string, mode: 'auto' | 'replay') =>
      engine.run(sentences(`It tells ann@example.com of ${day}.`), top, { store, mode });
    await run('2026-03-14', 'auto');
    const same = await run('2026-03-14', 'replay');
    expect(same.verdict).toBe('pass');
    expect(same.report.warnings).toContainEqual(expect.stringContaining('holds a redacted value'));
    expect((await run('2026-03-15', 'replay')).verdict).toBe('stale');
  });
});

it('says what changed and was not tested under loose matching', async () => {
  await using engine = await startEngine();
  const run = (agentConfig: object) =>
    engine.run(good, { cassettes: { match: 'loose' }, agentConfig });
  await run({ system: 'Help. It is 2026-03-14T09:00:00Z.' });
  expect((await run({ system: 'Help.  It is 2026-05-02T10:00:00Z.' })).warnings).toEqual([]);
  const edited = await run({ system: 'Help. Never use a tool.', model: 'other' });
  expect(edited).toMatchObject({ verdict: 'pass', calls: 0 });
  expect(edited.warnings.map((text) => text.split(':')[0])).toEqual([
    'The model changed and was not tested',
    'The system prompt changed and was not tested',
  ]);
  expect(renderMarkdown(edited.report)).toContain('The system prompt changed and was not tested');
});
