import Anthropic from '@anthropic-ai/sdk';
import { describe, expect, it } from 'vitest';
import type { TrialGateway } from '../../src/gateway/trial-gateway.ts';
import { startServer } from '../support/server.ts';
import {
  ask,
  chatEvent,
  echo,
  KEY,
  lastChatEvents,
  openai,
  openGateway,
  question,
  replayOf,
  startEvents,
} from './support.ts';

const stream = (gateway: TrialGateway, url: string) =>
  openai(gateway, url).chat.completions.create({ ...question('hi'), stream: true });

async function startHeldStream() {
  const released = Promise.withResolvers<void>();
  const server = await startServer(async (_request, response) => {
    startEvents(response);
    response.write(chatEvent('Hello'));
    await released.promise;
    response.end(lastChatEvents(' there'));
  });
  return { ...server, release: released.resolve };
}

describe('a live stream', () => {
  it('passes events through as they come', async () => {
    await using server = await startHeldStream();
    const gateway = openGateway();
    const seen = [];
    for await (const chunk of await stream(gateway, server.url)) {
      seen.push(chunk.choices[0].delta.content);
      server.release();
    }
    expect(seen).toEqual(['Hello', ' there']);
    expect((await gateway.close()).outcome).toEqual({ kind: 'done' });
  });

  it('is recorded whole when the agent stops reading, and replays unstreamed', async () => {
    await using server = await startHeldStream();
    const live = openGateway();
    for await (const _chunk of await stream(live, server.url)) break;
    const closed = live.close();
    server.release();

    const gateway = replayOf((await closed).recording);
    expect(await ask(gateway, server.url)).toBe('Hello there');
    await gateway.close();
  });

  it('breaks off for a caller that aborts, as fetch does', async () => {
    await using server = await startHeldStream();
    const gateway = openGateway();
    const caller = new AbortController();
    const response = await gateway.fetch(`${server.url}/v1/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...question('hi'), stream: true }),
      signal: caller.signal,
    });
    caller.abort(new Error('enough'));
    await expect(response.text()).rejects.toThrow('enough');
    server.release();
    expect(await gateway.exchanges()).toHaveLength(1);
    await gateway.close();
  });

  it("gives the same final message on replay through Anthropic's stream helper", async () => {
    const fragment = (partial_json: string) => ({
      type: 'content_block_delta',
      index: 1,
      delta: { type: 'input_json_delta', partial_json },
    });
    const usage = { input_tokens: 12, output_tokens: 1 };
    const events = [
      {
        type: 'message_start',
        message: {
          id: 'msg_1',
          type: 'message',
          role: 'assistant',
          model: 'm',
          content: [],
          usage,
        },
      },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'ping' },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Looking.' } },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'content_block_start',
        index: 1,
        content_block: { type: 'tool_use', id: 'toolu_1', name: 'find', input: {} },
      },
      ...['{"ci', 'ty":"Xi', '\'an"}'].map(fragment),
      { type: 'content_block_stop', index: 1 },
      { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 7 } },
      { type: 'message_stop' },
    ];
    await using server = await startServer((_request, response) => {
      startEvents(response);
      response.end(
        events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
      );
    });
    const finalMessage = async ({ fetch }: TrialGateway) => {
      const { content, stop_reason, usage } = await new Anthropic({
        apiKey: KEY,
        baseURL: server.url,
        fetch,
      }).messages
        .stream({ ...question('hi'), max_tokens: 9 })
        .finalMessage();
      return { content, stop_reason, usage };
    };
    const live = openGateway();
    const original = await finalMessage(live);
    expect(original.content[1]).toMatchObject({ input: { city: "Xi'an" } });
    const gateway = replayOf((await live.close()).recording);
    expect(await finalMessage(gateway)).toEqual(original);
    await gateway.close();
  });
});

describe('a stream that the provider cuts', () => {
  it.each(['reset', 'early end', 'error event'])(
    'is an error after a %s, even if the agent would get its answer elsewhere',
    async (how) => {
      const seen = Promise.withResolvers<void>();
      await using server = await startServer(async (_request, response) => {
        startEvents(response);
        response.write(chatEvent('Hel'));
        await seen.promise;
        if (how === 'reset') response.socket!.resetAndDestroy();
        else
          response.end(how === 'early end' ? '' : 'data: {"error":{"message":"overloaded"}}\n\n');
      });
      await using fallback = await startServer(echo);
      const gateway = openGateway();
      try {
        for await (const _chunk of await stream(gateway, server.url)) seen.resolve();
      } catch {
        // The agent carries on.
      }
      await gateway.exchanges();
      expect(await ask(gateway, fallback.url)).toMatch(/^sorry/);
      expect(await gateway.close()).toMatchObject({
        outcome: { kind: 'error', reason: expect.stringContaining(new URL(server.url).host) },
        recording: null,
      });
      expect([server.requests.length, fallback.requests.length]).toEqual([1, 0]);
    },
  );
});
