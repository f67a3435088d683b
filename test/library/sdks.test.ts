import { existsSync } from 'node:fs';
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { describe, expect, it } from 'vitest';
import {
  anthropic,
  CassetteDivergenceError,
  createCassetteClient,
  createCassetteFetch,
  google,
  openAI,
} from '../../src/index.ts';
import { chatReply, startServer } from '../support/server.ts';
import {
  chat,
  chatChunks,
  claudeReply,
  collect,
  createShelf,
  geminiReply,
  KEY,
  sse,
} from './support.ts';

/** The three SDKs against one loopback server. A string answer is sent as an event stream. */
async function startRig(answer: Parameters<typeof startServer>[0]) {
  const server = await startServer(async (request, response) => {
    const reply = await answer(request, response.setHeader('set-cookie', 'session=crumbs'));
    if (typeof reply !== 'string') return reply;
    response.setHeader('content-type', 'text/event-stream').end(reply);
    return undefined;
  });
  const shelf = createShelf();
  const sdks = (fetch?: typeof globalThis.fetch) => ({
    openai: new OpenAI({ apiKey: KEY, baseURL: `${server.url}/v1`, fetch }),
    claude: new Anthropic({ apiKey: KEY, baseURL: server.url, fetch }),
    gemini: new GoogleGenAI({ apiKey: KEY, httpOptions: { baseUrl: server.url, fetch } }),
  });
  return {
    ...shelf,
    ...sdks(),
    sdks,
    requests: server.requests,
    /** Runs it live and then replayed. */
    async twice<T>(run: () => Promise<T>) {
      const live = await run();
      const calls = server.requests.length;
      const replayed = await run();
      expect(server.requests).toHaveLength(calls);
      expect(shelf.text()).not.toMatch(new RegExp(`${KEY}|crumbs`));
      return { live, replayed };
    },
    async [Symbol.asyncDispose]() {
      await server.close();
      shelf.remove();
    },
  };
}

const textOf = (chunks: any[]) =>
  chunks.map((chunk) => chunk.choices[0]?.delta.content ?? '').join('');

describe('wrapping a method', () => {
  it('passes a second argument on', async () => {
    await using rig = await startRig(() => chatReply('ok'));
    const { completions } = rig.openai.chat;
    const call = await createCassetteClient({
      ...rig.where,
      adapter: openAI(),
      client: completions.create.bind(completions),
    });
    await call(chat('hi'), { headers: { 'x-trace': 'seven' } });
    expect(rig.requests[0]!.headers['x-trace']).toBe('seven');
  });

  it('records the whole of a stream that its reader leaves, and replays it either way', async () => {
    await using rig = await startRig(() => sse(chatChunks('Hel', 'lo')));
    const { completions } = rig.openai.chat;
    const open = () =>
      createCassetteClient({
        ...rig.where,
        adapter: openAI(),
        client: completions.create.bind(completions),
      });
    for await (const chunk of await (
      await open()
    )({ ...chat('hi'), stream: true })) {
      expect(textOf([chunk])).toBe('Hel');
      break;
    }
    expect(textOf(await collect(await (await open())({ ...chat('hi'), stream: true })))).toBe(
      'Hello',
    );
    expect((await (await open())(chat('hi'))).choices[0]!.message.content).toBe('Hello');
    expect(rig.requests).toHaveLength(1);
  });

  it('saves no stream that was cut, and says so', async () => {
    await using rig = await startRig(() => sse(chatChunks('Hel').slice(0, 1)));
    const call = await createCassetteClient({
      ...rig.where,
      adapter: openAI(),
      client: (request) => rig.openai.chat.completions.create(request) as any,
    });
    await expect(collect(await call(chat('hi', { stream: true })))).rejects.toThrow(/not recorded/);
    expect(existsSync(rig.path('test.json'))).toBe(false);
  });

  it('reads the Responses API', async () => {
    const content = [{ type: 'output_text', text: 'Hi there', annotations: [] }];
    const output = [
      { type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', content },
    ];
    await using rig = await startRig(() => ({
      id: 'resp_1',
      object: 'response',
      status: 'completed',
      output,
    }));
    const { responses } = rig.openai;
    const ask = async (input: string) =>
      (
        await createCassetteClient({
          ...rig.where,
          adapter: openAI(),
          client: responses.create.bind(responses),
        })
      )({ model: 'm', input });
    const { replayed } = await rig.twice(() => ask('hi'));
    expect(replayed).toMatchObject({ output_text: 'Hi there', output });
    await expect(ask('bye')).rejects.toThrow(CassetteDivergenceError);
  });

  it('keeps thinking and its signature through a tool loop', async () => {
    const blocks = [
      { type: 'thinking', thinking: 'Look it up.', signature: 'c2lnbmVk' },
      { type: 'tool_use', id: 'toolu_1', name: 'weather', input: { city: 'Oslo' } },
    ];
    await using rig = await startRig(({ index }) =>
      index === 0 ? claudeReply(blocks, 'tool_use') : claudeReply([{ type: 'text', text: 'Rain' }]),
    );
    const { replayed } = await rig.twice(async () => {
      const call = await createCassetteClient({
        ...rig.where,
        adapter: anthropic(),
        client: rig.claude.messages.create.bind(rig.claude.messages),
        match: 'strict',
      });
      const request: any = chat('Oslo?', { max_tokens: 99 });
      const first = await call(request);
      request.messages.push(
        { role: 'assistant', content: first.content },
        {
          role: 'user',
          content: [{ type: 'tool_result', tool_use_id: 'toolu_1', content: 'rain' }],
        },
      );
      return [first, await call(request)];
    });
    expect(replayed).toMatchObject([
      { content: blocks, model: 'claude-sonnet-4-5-20250929' },
      { content: [{ text: 'Rain' }] },
    ]);
  });

  it("reads Gemini's shorthands, and gives its getters back", async () => {
    const parts = [
      { text: 'Hmm', thought: true },
      { text: 'Looking' },
      { functionCall: { id: 'f1', name: 'now', args: {} }, thoughtSignature: 'c2ln' },
    ];
    await using rig = await startRig(() => geminiReply(parts));
    const ask = async (contents: any) =>
      (
        await createCassetteClient({
          ...rig.where,
          adapter: google(),
          client: rig.gemini.models.generateContent,
        })
      )({ model: 'm', contents });
    const live = await ask('hi');
    for (const contents of [
      'hi',
      ['hi'],
      { text: 'hi' },
      { role: 'user', parts: [{ text: 'hi' }] },
    ]) {
      const { text, functionCalls, candidates } = await ask(contents);
      expect([text, functionCalls, candidates]).toEqual([
        'Looking',
        live.functionCalls,
        live.candidates,
      ]);
    }
    expect(rig.text()).not.toContain('crumbs');
    await expect(ask('bye')).rejects.toThrow(CassetteDivergenceError);
  });

  it("replays Gemini's stream, which its request does not ask for", async () => {
    await using rig = await startRig(() =>
      sse([
        { candidates: [{ content: { parts: [{ text: 'Hel' }] } }] },
        geminiReply([{ text: 'lo' }]),
      ]),
    );
    const texts = await rig.twice(async () => {
      const call = await createCassetteClient({
        ...rig.where,
        adapter: google(),
        client: rig.gemini.models.generateContentStream,
      });
      return (await collect(await call({ model: 'm', contents: 'hi' })))
        .map(({ text }) => text)
        .join('');
    });
    expect(texts).toEqual({ live: 'Hello', replayed: 'Hello' });
  });

  it("replays one provider's tool loop through the others' adapters", async () => {
    await using rig = await startRig(({ index }) =>
      chatReply(index === 0 ? [{ name: 'weather', args: { city: 'Oslo' } }] : 'Rain'),
    );
    const schema = { type: 'object' };
    const gpt = await createCassetteClient({
      ...rig.where,
      adapter: openAI(),
      client: (request) => rig.openai.chat.completions.create(request),
    });
    const ask: any = chat('Oslo?', {
      tools: [{ type: 'function', function: { name: 'weather', parameters: schema } }],
    });
    const { message } = (await gpt(ask)).choices[0]!;
    ask.messages.push(message, {
      role: 'tool',
      tool_call_id: message.tool_calls![0]!.id,
      content: '{"sky": "rain", "c": 3}',
    });
    await gpt(ask);

    const claude = await createCassetteClient({ ...rig.where, adapter: anthropic() });
    const again: any = chat('Oslo?', { tools: [{ name: 'weather', input_schema: schema }] });
    const { content, stop_reason } = await claude(again);
    expect([stop_reason, content[0].input]).toEqual(['tool_use', { city: 'Oslo' }]);
    again.messages.push(
      { role: 'assistant', content },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: content[0].id, content: '{"sky":"rain","c":3}' },
        ],
      },
    );
    expect(await claude(again)).toMatchObject({
      stop_reason: 'end_turn',
      content: [{ text: 'Rain' }],
    });

    const gemini = await createCassetteClient({ ...rig.where, adapter: google() });
    const config = {
      tools: [{ functionDeclarations: [{ name: 'weather', parameters: { type: 'OBJECT' } }] }],
    };
    const contents: any[] = [{ role: 'user', parts: [{ text: 'Oslo?' }] }];
    contents.push((await gemini({ contents, config })).candidates[0].content);
    contents.push({
      role: 'user',
      parts: [{ functionResponse: { name: 'weather', response: { c: 3, sky: 'rain' } } }],
    });
    expect((await gemini({ contents, config })).text).toBe('Rain');
  });
});

describe('the fetch form', () => {
  it("keeps the SDK's stream helper, and has saved by the time the stream ends", async () => {
    await using rig = await startRig(() => `${sse(chatChunks('Hel', 'lo'))}data: [DONE]\n\n`);
    const texts = await rig.twice(async () => {
      const { openai } = rig.sdks(await createCassetteFetch(rig.where));
      return openai.chat.completions.stream(chat('hi')).finalContent();
    });
    expect(texts).toEqual({ live: 'Hello', replayed: 'Hello' });

    const { claude, gemini } = rig.sdks(async (...args) =>
      (await createCassetteFetch(rig.where))(...args),
    );
    expect(await claude.messages.stream({ ...chat('hi'), max_tokens: 9 }).finalText()).toBe(
      'Hello',
    );
    expect((await gemini.models.generateContent({ model: 'm', contents: 'hi' })).text).toBe(
      'Hello',
    );
    expect(rig.requests).toHaveLength(1);
  });

  it("replays other endpoints, a retried rate limit, and a refusal as the SDK's own error", async () => {
    await using rig = await startRig(({ path, index }, response) => {
      if (index > 0 && path.endsWith('/embeddings')) return { data: [{ embedding: [0.5] }] };
      response.setHeader('retry-after-ms', '1').statusCode = index === 0 ? 429 : 400;
      return { error: { message: `No, ${KEY}` } };
    });
    const { replayed } = await rig.twice(async () => {
      const fetch = await createCassetteFetch(rig.where);
      const { openai } = rig.sdks(fetch);
      const { data } = await openai.embeddings.create({
        model: 'e',
        input: 'hi',
        encoding_format: 'float',
      });
      const error = await openai.chat.completions.create(chat('hi')).catch((thrown) => thrown);
      await fetch.finish();
      return { data, error };
    });
    expect(replayed.data).toEqual([{ embedding: [0.5] }]);
    expect(replayed.error).toBeInstanceOf(OpenAI.BadRequestError);
  });

  it('shows a divergence through the SDK, and again at the finish', async () => {
    await using rig = await startRig(() => chatReply('ok'));
    await rig.sdks(await createCassetteFetch(rig.where)).openai.chat.completions.create(chat('hi'));
    const fetch = await createCassetteFetch(rig.where);
    await expect(rig.sdks(fetch).openai.chat.completions.create(chat('bye'))).rejects.toThrow(
      /diverged at turn 1/,
    );
    await expect(fetch.finish()).rejects.toThrow(CassetteDivergenceError);
    expect(rig.requests).toHaveLength(1);
  });
});
