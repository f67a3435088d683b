import { existsSync, statSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import {
  anthropic,
  type Cassette,
  CassetteDivergenceError,
  type CassetteStore,
  createCassetteClient,
  explainDefaultFingerprint,
  MemoryCassetteStore,
  openAI,
  openAICompatible,
  parseCassette,
  type ProviderAdapter,
  semantic,
  structuredDiff,
} from '../../src/index.ts';
import { withJestCassette } from '../../src/jest.ts';
import { withVitestCassette } from '../../src/vitest.ts';
import { chatReply } from '../support/server.ts';
import { answered, chat, createShelf, said } from './support.ts';

const echo = async (request: any) => chatReply(`re: ${request.messages.at(-1).content}`);
const textOf = (response: any) => response.choices[0].message.content;

/** Records the requests, and gives a way to open the cassette again. */
async function recorded(requests: object[], options: object = {}) {
  const shared = { name: 'test', adapter: openAI(), store: new MemoryCassetteStore(), ...options };
  const call = await createCassetteClient({ client: echo, ...shared });
  for (const request of requests) await call(request);
  return (more: object = {}) => createCassetteClient({ ...shared, ...more });
}

afterEach(() => void vi.unstubAllEnvs());

describe('modes', () => {
  it('records when there is no cassette, then replays without a client or a write', async () => {
    using shelf = createShelf();
    const first = await createCassetteClient({ ...shelf.where, adapter: openAI(), client: echo });
    await first(chat('hi'));
    const before = statSync(shelf.path('test.json'));
    const second = await createCassetteClient({ ...shelf.where, adapter: openAICompatible() });
    const { message } = (await second(chat('hi'))).choices[0];

    expect([first.mode, second.mode, second.turn, second.cassetteName]).toEqual([
      'record',
      'replay',
      1,
      'test',
    ]);
    expect(message).toEqual({ role: 'assistant', content: 're: hi' });
    expect(statSync(shelf.path('test.json')).mtimeMs).toBe(before.mtimeMs);
    expect(process.platform === 'win32' || (before.mode & 0o777) === 0o600).toBe(true);
  });

  it('starts empty when recording again', async () => {
    const open = await recorded([chat('a'), chat('b')]);
    await (
      await open({ mode: 'record', client: echo })
    )(chat('c'));
    await expect((await open())(chat('a'))).rejects.toThrow(CassetteDivergenceError);
  });

  it('goes live after replayTurns, and saves nothing', async () => {
    const open = await recorded([chat('a'), chat('b')]);
    const call = await open({ replayTurns: 1, client: async () => chatReply('live') });
    expect([textOf(await call(chat('a'))), textOf(await call(chat('x')))]).toEqual([
      're: a',
      'live',
    ]);
    await call.finish();
    expect(textOf(await (await open())(chat('b')))).toBe('re: b');
  });

  it.each([
    [{ mode: 'replay' }, /no cassette "test" at .*test\.json/],
    [{ mode: 'live' }, /mode is "live"; expected/],
    [{ name: '../up' }, /Invalid cassette name/],
    [{ replayTurns: -1 }, /replayTurns is -1/],
    [{ adapter: openAI }, /with its parentheses/],
    [{ match: 'strict', fingerprint: () => '' }, /custom fingerprint/],
  ])('refuses %o', async (options: object, message) => {
    using shelf = createShelf();
    await expect(
      createCassetteClient({ ...shelf.where, adapter: openAI(), ...options }),
    ).rejects.toThrow(message);
  });

  it('misses a client only when a live call is due', async () => {
    const call = await (await recorded([]))();
    await expect(call(chat('a'))).rejects.toThrow(/has no client/);
  });

  it.each(['auto', 'record'] as const)(
    'names a damaged file in %s, and leaves it',
    async (mode) => {
      using shelf = createShelf();
      shelf.write('test.json', '{"schemaVersion": 2,');
      const opening = createCassetteClient({
        ...shelf.where,
        adapter: openAI(),
        client: echo,
        mode,
      });
      await expect(opening).rejects.toThrow(/test\.json: this cassette is cut short/);
      await expect(opening).rejects.toThrow(SyntaxError);
      expect(shelf.text()).toBe('{"schemaVersion": 2,');
    },
  );

  it('makes no live call under verify, whatever the options say', async () => {
    const open = await recorded([chat('a')]);
    vi.stubEnv('AGENTSPEC_VERIFY', '1');
    const client = vi.fn(echo);
    const call = await open({ mode: 'record', replayTurns: 1, client });
    await call(chat('a'));
    await expect(call(chat('b'))).rejects.toThrow(/allows no live call/);
    await expect(open({ name: 'other', client })).rejects.toThrow(/no cassette "other"/);
    expect(client).not.toHaveBeenCalled();
  });
});

describe('matching', () => {
  const system = (content: string) => ({
    messages: [{ role: 'system', content }, ...chat('hi').messages],
  });
  const tool = (description: string) => ({
    tools: [{ type: 'function', function: { name: 't', description } }],
  });

  it.each([
    ['the model', chat('hi'), chat('hi', { model: 'other' }), '$.model'],
    [
      'the system prompt',
      chat('', system('A')),
      chat('', system('B')),
      '$.messages[0].content[0].text',
    ],
    [
      'a parameter',
      chat('hi', { temperature: 0 }),
      chat('hi', { temperature: 1 }),
      '$.params.temperature',
    ],
    [
      'spacing and Unicode form',
      chat('a  ﬁne day'),
      chat('a fine day\n'),
      '$.messages[0].content[0].text',
    ],
    [
      'a timestamp',
      chat('at 2026-01-01T10:00:00Z'),
      chat('at 2027-02-03T11:12:13.5+01:00'),
      '$.messages[0].content[0].text',
    ],
    ['an address', chat('to a@example.com'), chat('to b@example.com'), '$.personalData'],
  ])('passes over %s, unless strict', async (_what, before, after, path) => {
    const open = await recorded([before], { match: 'strict' });
    await (
      await open()
    )(before);
    await (
      await open({ match: 'loose' })
    )(after);
    const error = await (await open())(after).catch((thrown) => thrown);
    expect(error.report.diff.map((entry: any) => entry.path)).toEqual([path]);
  });

  const toolResult = (more: object) => ({
    model: 'm',
    messages: [
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: 'a', content: 'No', ...more }],
      },
    ],
  });

  it.each([
    {
      what: 'previous_response_id',
      adapter: openAI(),
      before: { model: 'm', input: 'hi', previous_response_id: 'resp_1' },
      after: { model: 'm', input: 'hi' },
      reply: { object: 'response', status: 'completed', output: [] },
    },
    {
      what: 'is_error',
      adapter: anthropic(),
      before: toolResult({ is_error: true }),
      after: toolResult({}),
      reply: { type: 'message', role: 'assistant', content: [], stop_reason: 'end_turn' },
    },
  ])('passes over $what, unless strict', async ({ adapter, before, after, reply }) => {
    const open = await recorded([before], { adapter, client: async () => reply });
    await expect((await open())(after)).resolves.toMatchObject(reply);
    await expect((await open({ match: 'strict' }))(after)).rejects.toThrow(CassetteDivergenceError);
  });

  it.each([
    ['a word', chat('to Oslo'), chat('to Bergen')],
    ['a time without a zone', chat('at 2026-03-14 09:30'), chat('at 2026-03-15 09:30')],
    ['an order number', chat('order 4400123456'), chat('order 4400123457')],
    ["a tool's description", chat('hi', tool('one')), chat('hi', tool('two'))],
    ['a new system message', chat('hi'), chat('', system('A'))],
    [
      'a developer message',
      { messages: [{ role: 'developer', content: 'A' }] },
      { messages: [{ role: 'developer', content: 'B' }] },
    ],
  ])('diverges on %s', async (_what, before, after) => {
    const open = await recorded([before]);
    await expect((await open())(after)).rejects.toThrow(CassetteDivergenceError);
  });

  it('reports the turn, the fingerprints and the path', async () => {
    const call = await (await recorded([chat('a'), chat('to Oslo')]))();
    await call(chat('a'));
    const error = await call(chat('to Bergen')).catch((thrown) => thrown);
    const diff = [
      {
        path: '$.messages[0].content[0].text',
        kind: 'changed',
        expected: 'to Oslo',
        actual: 'to Bergen',
      },
    ];
    expect(error.report).toMatchObject({ cassette: 'test', turn: 1, diff });
    expect(error.report.actualFingerprint).toMatch(/^sha256:[\da-f]{64}$/);
    expect(error.message).toMatch(/"test" diverged at turn 2:\n.*content\[0\]\.text/);
    await call(chat('to Oslo'));
    await expect(call(chat('a'))).rejects.toMatchObject({
      report: { turn: 2, expectedFingerprint: '<end-of-cassette>' },
    });
    await expect(call.finish()).rejects.toBe(error);
  });

  it('runs calls at once, and finds each by its content', async () => {
    const gate = Promise.withResolvers<void>();
    const client = async (request: any) => {
      if (request.messages[0].content === 'slow') await gate.promise;
      else gate.resolve();
      return echo(request);
    };
    const open = await recorded([]);
    const live = await open({ client });
    await Promise.all([live(chat('slow')), live(chat('quick'))]);
    const call = await open();
    expect((await Promise.all([call(chat('quick')), call(chat('slow'))])).map(textOf)).toEqual([
      're: quick',
      're: slow',
    ]);
  });

  it('finds unused turns at the end', async () => {
    const call = await (await recorded([chat('a'), chat('b')]))();
    await call(chat('a'));
    await expect(call.finish()).rejects.toThrow(/1 unused turn, from turn 2/);
  });

  it('lets a custom fingerprint of the redacted request decide', async () => {
    const fingerprint = vi.fn((request: any) => request.messages[0].content[0].text.split(';')[0]);
    const open = await recorded([chat('a@example.com; one')], { fingerprint });
    expect(fingerprint).toHaveLastReturnedWith('[REDACTED_EMAIL]');
    expect(textOf(await (await open())(chat('b@example.com; two')))).toBe('re: b@example.com; one');
    await expect((await open())(chat('else; one'))).rejects.toMatchObject({
      report: { expectedFingerprint: '[REDACTED_EMAIL]', actualFingerprint: 'else' },
    });
  });
});

describe('errors', () => {
  const limited = Object.assign(new Error('slow down'), {
    status: 429,
    headers: { cookie: 'crumbs' },
  });

  it('replays an error and the retry after it, but saves no outage alone', async () => {
    using shelf = createShelf();
    const client = vi.fn(echo).mockRejectedValueOnce(limited);
    const live = await createCassetteClient({ ...shelf.where, adapter: openAI(), client });
    await expect(live(chat('a'))).rejects.toBe(limited);
    expect(existsSync(shelf.path('test.json'))).toBe(false);
    await live(chat('a'));

    const call = await createCassetteClient({ ...shelf.where, adapter: openAI() });
    await expect(call(chat('a'))).rejects.toMatchObject({ message: 'slow down', status: 429 });
    expect(textOf(await call(chat('a')))).toBe('re: a');
    expect(shelf.text()).not.toContain('crumbs');
  });

  it('refuses a cost that is no amount', async () => {
    await expect(recorded([chat('a')], { calculateCost: () => NaN })).rejects.toThrow(/gave NaN/);
  });
});

describe('adapters and stores of your own', () => {
  const adapter: ProviderAdapter<string, string> = {
    provider: 'plain',
    normalizeRequest: said,
    normalizeResponse: answered,
    replayResponse: ({ content }) => (content[0] as { text: string }).text,
  };

  it('works with a store that saves JSON.stringify of the cassette', async () => {
    const texts = new Map<string, string>();
    const store: CassetteStore = {
      exists: async (name) => texts.has(name),
      read: async (name) => parseCassette(texts.get(name)!, name),
      write: async (cassette: Cassette) => void texts.set(cassette.name, JSON.stringify(cassette)),
      list: async () => [...texts.keys()],
      remove: async (name) => void texts.delete(name),
    };
    const options = { name: 'test', adapter, store, metadata: { tags: ['t'], provider: 'mine' } };
    await (
      await createCassetteClient({ ...options, client: (text) => text.toUpperCase() })
    )('hi');
    expect(await (await createCassetteClient(options))('hi')).toBe('HI');
    const { metadata, turns } = await store.read('test');
    expect(metadata).toEqual({ tags: ['t'], provider: 'plain', fingerprint: 'default' });
    expect(turns[0]).toMatchObject({ index: 0, request: said('hi'), response: answered('HI') });
    expect(turns[0]!.events.map(({ type }) => type)).toEqual(['messages.sent', 'output.final']);
  });

  it('gives a semantic response back whole', async () => {
    using shelf = createShelf();
    const [part, call] = [
      { type: 'json' as const, value: [1] },
      { name: 't', arguments: { a: 1 } },
    ];
    const response = {
      content: [part],
      toolCalls: [call],
      sequence: [
        { type: 'toolCall' as const, call },
        { type: 'content' as const, part },
      ],
      finishReason: 'odd',
      usage: { inputTokens: 1, outputTokens: 2, totalTokens: 9, costUsd: 0.5 },
    };
    const options = { ...shelf.where, adapter: semantic() };
    await (
      await createCassetteClient({ ...options, client: () => response })
    )(said('hi'));
    expect(await (await createCassetteClient(options))(said('hi'))).toEqual(response);
  });

  it('says what is wrong with what an adapter gave', async () => {
    const broken = { ...adapter, normalizeRequest: () => ({ tools: [] }) as any };
    const call = await createCassetteClient({
      name: 'test',
      adapter: broken,
      store: new MemoryCassetteStore(),
    });
    await expect(call('hi')).rejects.toThrow('plain.normalizeRequest().messages is missing');
  });
});

describe('runner wrappers', () => {
  it('read the variables, and log each use and what replays saved', async () => {
    using shelf = createShelf();
    vi.stubEnv('AGENTCASSETTE_DIR', shelf.path('cassettes'));
    const onReplay = vi.fn();
    const options = {
      name: 'test',
      adapter: openAI(),
      client: echo,
      mode: 'record' as const,
      onReplay,
    };
    await (
      await withVitestCassette({ ...options, testFile: 'a.test.ts', calculateCost: () => 0.25 })
    )(chat('a'));
    vi.stubEnv('AGENTCASSETTE_MODE', 'replay');
    await (
      await withJestCassette(options)
    )(chat('a'));

    expect(JSON.parse(shelf.text('cassettes/test')).metadata.testFile).toBe('a.test.ts');
    expect(
      shelf
        .read('usage.ndjson')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { type: 'use', cassette: 'test', runner: 'vitest', testFile: 'a.test.ts' },
      { type: 'use', runner: 'jest' },
      { type: 'replay', cassette: 'test', turn: 0, costSavedUsd: 0.25 },
    ]);
    expect(onReplay.mock.calls).toMatchObject([
      [{ cassette: 'test', turn: 0, response: answered('re: a') }],
    ]);
    vi.stubEnv('AGENTCASSETTE_MODE', 'rplay');
    await expect(withJestCassette(options)).rejects.toThrow(/AGENTCASSETTE_MODE is "rplay"/);
  });
});

it('diffs by path and kind', () => {
  expect(structuredDiff({ a: 1, b: [1], c: 1 }, { a: '1', b: [2], d: null })).toEqual([
    { path: '$.a', kind: 'type-changed', expected: 1, actual: '1' },
    { path: '$.b[0]', kind: 'changed', expected: 1, actual: 2 },
    { path: '$.c', kind: 'removed', expected: 1 },
    { path: '$.d', kind: 'added', actual: null },
  ]);
});

it('explains the default fingerprint', () => {
  expect(explainDefaultFingerprint(said(' at  1712345678 '))).toEqual({
    conversationRoles: ['user'],
    finalUserTurn: 'at <timestamp>',
    toolNames: [],
  });
});

it('tells apart requests in which the adapter finds no conversation', async () => {
  const options = { name: 'test', adapter: openAI(), store: new MemoryCassetteStore() };
  const record = await createCassetteClient({ ...options, client: () => ({ data: ['a cat'] }) });
  await record({ model: 'm', image: 'cat.png' });

  const replay = await createCassetteClient(options);
  await expect(replay({ model: 'm', image: 'dog.png' })).rejects.toThrow(/dog\.png/);
  expect(await replay({ model: 'm', image: 'cat.png' })).toEqual({ data: ['a cat'] });
});
