import Anthropic from '@anthropic-ai/sdk';
import { createOpenAI } from '@ai-sdk/openai';
import { GoogleGenAI } from '@google/genai';
import { generateText } from 'ai';
import { describe, expect, it } from 'vitest';
import { NO_KEY, NOT_ALLOWED } from '../support/outcomes.ts';
import { DUMMY_KEY } from '../../src/redaction/redactor.ts';
import type { TrialGateway } from '../../src/gateway/trial-gateway.ts';
import { chatReply, startServer } from '../support/server.ts';
import {
  ask,
  echo,
  KEY,
  openai,
  openGateway,
  question,
  record,
  refuse,
  replayOf,
  SETTINGS,
} from './support.ts';

describe('replay', () => {
  it('answers with no server and no key, and has nothing to store', async () => {
    const { url, recorded } = await record('one');
    const gateway = replayOf(recorded);
    expect(await ask(gateway, url, 'one', { apiKey: DUMMY_KEY })).toBe('re: one');
    expect(await gateway.close()).toMatchObject({
      outcome: { kind: 'done' },
      exchanges: [{ source: 'replayed' }],
      miss: null,
      recording: null,
    });
  });

  it('goes live from the turn that differs, and the new recording replays', async () => {
    const { recorded } = await record('one', 'two');
    await using server = await startServer(echo);
    const gateway = openGateway({ recorded });
    await ask(gateway, server.url, 'one');
    await ask(gateway, server.url, 'three');
    const { exchanges, miss, recording } = await gateway.close();
    expect(server.requests).toHaveLength(1);
    expect(exchanges.map(({ source }) => source)).toEqual(['replayed', 'live']);
    expect(miss).toMatchObject({ turn: 1, changes: [{ expected: 'two', actual: 'three' }] });
    expect(recording).toHaveLength(2);

    const again = replayOf(recording);
    expect(await ask(again, server.url, 'one')).toBe('re: one');
    expect(await ask(again, server.url, 'three')).toBe('re: three');
    await again.close();
  });

  it('gives each of three parallel calls its own answer, in any order', async () => {
    const lastArrived = Promise.withResolvers<void>();
    await using server = await startServer(async (request) => {
      if (request.index === 2) lastArrived.resolve();
      else await lastArrived.promise;
      return echo(request);
    });
    const live = openGateway();
    await Promise.all(['a', 'b', 'c'].map((text) => ask(live, server.url, text)));
    const { recording, exchanges } = await live.close();
    expect(exchanges).toMatchObject(
      ['a', 'b', 'c'].map((text) => ({ call: { messages: [{ parts: [{ text }] }] } })),
    );

    const gateway = replayOf(recording);
    const answers = await Promise.all(
      ['c', 'b', 'a'].map((text) => ask(gateway, server.url, text)),
    );
    expect(answers).toEqual(['re: c', 're: b', 're: a']);
    await gateway.close();
  });

  it('matches the preset of a built-in adapter', async () => {
    await using server = await startServer(echo);
    const live = openGateway();
    await ask(live, server.url, 'hi', { fetch: live.fetchFor('groq') });
    const { recording } = await live.close();
    for (const [provider, kind] of [
      ['groq', 'done'],
      ['qwen', 'stale'],
    ]) {
      const gateway = replayOf(recording);
      await ask(gateway, server.url, 'hi', { fetch: gateway.fetchFor(provider) });
      expect((await gateway.close()).outcome.kind).toBe(kind);
    }
  });

  it('replays a 400 that the request caused, embeddings, and an answer with no body', async () => {
    await using server = await startServer(({ path, method }, response) => {
      if (method === 'DELETE') return void response.writeHead(204).end();
      if (path === '/v1/embeddings') return { data: [{ embedding: [0.5] }] };
      return refuse(response, 400, { message: 'context too long', type: 'invalid_request_error' });
    });
    const run = async (gateway: TrialGateway) => [
      await ask(gateway, server.url),
      await openai(gateway, server.url).embeddings.create({
        model: 'e',
        input: 'x',
        encoding_format: 'float',
      }),
      (await gateway.fetch(`${server.url}/v1/files/f`, { method: 'DELETE' })).status,
    ];
    const expected = ['sorry: 400 context too long', { data: [{ embedding: [0.5] }] }, 204];
    const live = openGateway();
    expect(await run(live)).toEqual(expected);
    const gateway = replayOf((await live.close()).recording);
    expect(await run(gateway)).toEqual(expected);
    expect((await gateway.close()).outcome).toEqual({ kind: 'done' });
    expect(server.requests).toHaveLength(3);
  });

  it('refuses a call after the trial has ended', async () => {
    await using server = await startServer(echo);
    const gateway = openGateway();
    await gateway.close();
    expect(await ask(gateway, server.url)).toContain('the trial has ended');
    expect(server.requests).toEqual([]);
  });
});

describe('a miss that cannot go live', () => {
  const clients: Record<string, (url: string, fetch: any) => Promise<unknown>> = {
    openai: (url, fetch) =>
      openai({ fetch } as TrialGateway, url, { apiKey: DUMMY_KEY }).chat.completions.create(
        question('hi'),
      ),
    anthropic: (baseURL, fetch) =>
      new Anthropic({ apiKey: DUMMY_KEY, baseURL, fetch }).messages.create({
        ...question('hi'),
        max_tokens: 9,
      }),
    google: (baseUrl, fetch) =>
      new GoogleGenAI({
        apiKey: DUMMY_KEY,
        httpOptions: { baseUrl, fetch, retryOptions: { attempts: 3 } },
      }).models.generateContent({ model: 'g', contents: 'hi' }),
    vercel: (baseURL, fetch) =>
      generateText({
        model: createOpenAI({ apiKey: DUMMY_KEY, baseURL, fetch })('m'),
        prompt: 'hi',
      }),
  };

  it.each(Object.keys(clients))(
    'is stale, and the %s SDK shows why without a retry',
    async (name) => {
      await using server = await startServer(echo);
      const gateway = openGateway();
      let calls = 0;
      const counted: typeof gateway.fetch = (input, init) => {
        calls++;
        return gateway.fetch(input, init);
      };
      await expect(clients[name](server.url, counted)).rejects.toThrow('there is no API key');
      expect(calls).toBe(1);
      expect(gateway.signal.aborted).toBe(true);
      expect((await gateway.close()).outcome).toEqual(NO_KEY);
      expect(server.requests).toEqual([]);
    },
  );

  it.each([
    ['the query', `?key=${encodeURIComponent(DUMMY_KEY)}`, {}],
    ['a header of its own', '', { 'x-house-pass': `a ${DUMMY_KEY}`, 'x-api-key': KEY }],
  ])('sends nothing upstream with a placeholder in %s', async (_where, query, headers) => {
    await using server = await startServer(echo);
    const gateway = openGateway();
    await gateway.fetch(`${server.url}/v1/models${query}`, { headers });
    expect((await gateway.close()).outcome).toEqual(NO_KEY);
    expect(server.requests).toEqual([]);
  });

  it('stays stale when the agent swallows the error and goes on with a recorded call', async () => {
    const { url, recorded } = await record('one');
    const gateway = replayOf(recorded);
    await ask(gateway, url, 'other');
    expect(await ask(gateway, url, 'one')).toContain('no recording matches');
    expect((await gateway.close()).outcome).toEqual(NOT_ALLOWED);
  });
});

describe('a replayed start that cannot be continued', () => {
  it.each([
    [{ restart: true }, true, KEY],
    [{ outcome: NO_KEY, restart: false }, true, DUMMY_KEY],
    [{ outcome: NOT_ALLOWED, restart: false }, false, KEY],
  ])('gives %o when the provider holds the state', async (ending, live, apiKey) => {
    await using server = await startServer(({ index }) => ({
      id: `resp_${index}`,
      object: 'response',
      status: 'completed',
      output: [
        { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] },
      ],
    }));
    const converse = async (gateway: TrialGateway, input: string, options = {}) => {
      const { responses } = openai(gateway, server.url, options);
      const { id } = await responses.create({ model: 'm', input: 'first' });
      await responses.create({ model: 'm', input, previous_response_id: id }).catch(() => null);
      return gateway.close();
    };
    const { recording } = await converse(openGateway(), 'second');
    const result = await converse(openGateway({ recorded: recording!, live }), 'changed', {
      apiKey,
    });
    expect(result).toMatchObject({ ...ending, recording: null });
    expect(server.requests).toHaveLength(2);
  });

  it('restarts when redaction changed a signed block', async () => {
    await using server = await startServer(() => ({
      id: 'msg',
      type: 'message',
      role: 'assistant',
      stop_reason: 'end_turn',
      content: [
        { type: 'thinking', thinking: 'write to kim@example.com', signature: 'c2lnbmVk' },
        { type: 'text', text: 'ok' },
      ],
    }));
    const settings = { ...SETTINGS, redact: ['emails' as const] };
    const converse = async (gateway: TrialGateway, next: string) => {
      const { messages } = new Anthropic({
        apiKey: KEY,
        baseURL: server.url,
        fetch: gateway.fetch,
      });
      const first = { ...question('hi'), max_tokens: 9 };
      const { content } = await messages.create(first);
      const history = [
        ...first.messages,
        { role: 'assistant' as const, content },
        ...question(next).messages,
      ];
      await messages.create({ ...first, messages: history }).catch(() => null);
      return gateway.close();
    };
    const { recording } = await converse(openGateway({ settings }), 'second');
    const { restart } = await converse(openGateway({ settings, recorded: recording! }), 'changed');
    expect(restart).toBe(true);
    expect(server.requests).toHaveLength(2);
  });
});

describe('secrets', () => {
  it.each([
    ['', { authorization: `Bearer ${KEY}` }],
    ['', { 'x-api-key': KEY }],
    ['', { 'api-key': KEY }],
    ['', { 'x-goog-api-key': KEY }],
    ['', { 'ocp-apim-subscription-key': KEY }],
    [`?key=${KEY}`, {}],
  ])('records no key that came as %s%o, nor a cookie', async (query, headers) => {
    await using server = await startServer((_request, response) => {
      response
        .setHeader('set-cookie', 'session=biscuit')
        .setHeader('openai-organization', 'org-us');
      return chatReply(`your key is ${KEY}`);
    });
    const gateway = openGateway();
    await gateway.fetch(`${server.url}/v1/chat/completions${query}`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify(question('hi')),
    });
    const stored = JSON.stringify((await gateway.close()).recording);
    expect(stored).toContain('your key is');
    expect(stored).not.toMatch(new RegExp(`${KEY}|biscuit|org-us`));
  });
});
