import type { Api, ModelReply, ModelRequest } from '../../src/types/exchange.ts';
import type { Call } from '../../src/types/exchange.ts';
import type { Reading } from '../../src/wire/protocol.ts';
import { protocolOf, readCall } from '../../src/wire/protocols.ts';
import { readWithSdk } from './official-sdks.ts';

export const APIS: Api[] = ['openai-chat', 'openai-responses', 'anthropic', 'gemini'];

const PATHS = {
  'openai-chat': '/v1/chat/completions',
  'openai-responses': '/v1/responses',
  anthropic: '/v1/messages',
};

export function post(path: string, body: unknown) {
  return readCall({
    method: 'POST',
    url: new URL(path, 'http://127.0.0.1:9'),
    contentType: 'application/json',
    body: Buffer.from(JSON.stringify(body)),
  });
}

/** A small request to this API, with these fields laid over it. */
export function ask(api: Api, fields: object = {}, streamed = false) {
  if (api === 'gemini') {
    const verb = streamed ? 'streamGenerateContent?alt=sse' : 'generateContent';
    return post(`/v1beta/models/m:${verb}`, { contents: [{ parts: [{ text: 'hi' }] }], ...fields });
  }
  const input =
    api === 'openai-responses' ? { input: 'hi' } : { messages: [{ role: 'user', content: 'hi' }] };
  return post(PATHS[api], {
    model: 'm',
    ...input,
    ...(streamed ? { stream: true } : {}),
    ...fields,
  });
}

export function decode(api: Api, fields: object) {
  return ask(api, fields).call as ModelRequest;
}

export function respond(body: unknown, status = 200, contentType = 'application/json') {
  return {
    status,
    contentType,
    body: Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)),
  };
}

export function replyIn(reading: Reading): ModelReply {
  if (reading.kind === 'answer' && reading.answer.kind === 'reply') return reading.answer.reply;
  throw new Error(`not a reply: ${JSON.stringify(reading)}`);
}

export function read(api: Api, body: unknown) {
  return replyIn(ask(api).readResponse(respond(body)));
}

export function write(api: Api, reply: ModelReply, streamed: boolean) {
  return ask(api, {}, streamed).writeResponse({ kind: 'reply', reply }).body as string;
}

export function seenBySdk(api: Api, reply: ModelReply, streamed: boolean) {
  const { body, contentType } = ask(api, {}, streamed).writeResponse({ kind: 'reply', reply });
  return readWithSdk(
    api,
    streamed,
    async () => new Response(body as string, { headers: { 'content-type': contentType } }),
  );
}

export function sse(events: any[]) {
  return events
    .map(
      (event) =>
        `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
    )
    .join('');
}

export function chatStream(deltas: object[], finish = 'stop') {
  const chunk = (delta: object, finish_reason: string | null) => ({
    id: 'c1',
    choices: [{ index: 0, delta, finish_reason }],
  });
  return sse([...deltas.map((delta) => chunk(delta, null)), chunk({}, finish), '[DONE]']);
}

/** Each block is given as it opens, followed by its deltas. */
export function anthropicStream(blocks: object[][], stop_reason = 'end_turn') {
  const usage = { input_tokens: 5, cache_read_input_tokens: 20, output_tokens: 1 };
  return sse([
    {
      type: 'message_start',
      message: { id: 'msg_1', type: 'message', role: 'assistant', content: [], usage },
    },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'ping' },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason },
      usage: { input_tokens: null, output_tokens: 9 },
    },
    { type: 'message_stop' },
  ]);
}

export function geminiStream(parts: object[]) {
  return sse(
    parts.map((part, at) => ({
      candidates: [
        {
          content: { role: 'model', parts: [part] },
          finishReason: at === parts.length - 1 ? 'STOP' : undefined,
        },
      ],
    })),
  );
}

export const needsProviderState = (call: Call) => protocolOf(call).needsProviderState(call);
