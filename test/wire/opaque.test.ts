import { expect, it } from 'vitest';
import { asksModel, isProviderPath } from '../../src/wire/provider/paths.ts';
import { readCall } from '../../src/wire/protocols.ts';
import { post, respond, needsProviderState } from './calls.ts';

const embeddings = () => post('/v1/embeddings', { input: 'a' });
const get = (path: string) =>
  readCall({
    method: 'GET',
    url: new URL(path, 'http://127.0.0.1:9'),
    contentType: '',
    body: new Uint8Array(),
  });

it.each([
  ['/v1/embeddings', '/embeddings'],
  ['/api/paas/v4/embeddings', '/embeddings'],
  ['/openai/deployments/small/embeddings?api-version=1&api-key=k', '/deployments/small/embeddings'],
  ['/v1beta/models/e:embedContent?key=k', '/models/e:embedContent'],
  ['/v1/messages/count_tokens?beta=true', '/messages/count_tokens'],
  ['/proxy/v2/novel?page_token=t&a=1', '/novel?a=1&page_token=t'],
])('stores %s as %s', (given, path) => {
  expect(post(given, { model: 'm', messages: [] }).call).toMatchObject({ kind: 'provider', path });
});

it('matches an upload by its content and not by its boundary', async () => {
  const upload = async (bytes: number[]) => {
    const form = new FormData();
    form.set('file', new Blob([Uint8Array.from(bytes)]), 'a.wav');
    const request = new Request('http://127.0.0.1:9/v1/audio/transcriptions', {
      method: 'POST',
      body: form,
    });
    const contentType = request.headers.get('content-type')!;
    return readCall({
      method: 'POST',
      url: new URL(request.url),
      contentType,
      body: await request.bytes(),
    }).call;
  };
  expect(await upload([255, 0, 1])).toEqual(await upload([255, 0, 1]));
  expect(await upload([255, 0, 1])).not.toEqual(await upload([254, 0, 1]));
});

it.each([
  ['application/json', Buffer.from('{"data":[0.25]}'), 'json'],
  ['text/plain', Buffer.from('\uFEFF 1.0\r\n'), 'text'],
  ['application/jsonl', Buffer.from('{"error": {"a": 1}}\n'), 'text'],
  ['text/event-stream', Buffer.from('data: {"a":1}\n\ndata: [DONE]\n\n'), 'text'],
  ['audio/mpeg', Buffer.from([255, 251, 0, 7]), 'base64'],
])('replays %s byte for byte', (contentType, body, form) => {
  const { answer } = embeddings().readResponse({ status: 200, contentType, body }) as any;
  const written = embeddings().writeResponse(answer);
  expect(Object.keys(answer.body)).toEqual([form]);
  expect({ ...written, body: Buffer.from(written.body) }).toEqual({
    status: 200,
    contentType,
    body,
  });
});

it.each([
  [respond('{"data":[0.2'), 'cut'],
  [respond('data: {"a":1}\n\ndata: {"a', 200, 'text/event-stream'), 'cut'],
  [respond('data: {"choices":[{"text":"a"}]}\n\n', 200, 'text/event-stream'), 'cut'],
  [respond({ error: { message: 'busy' } }), 'outage'],
  [respond('<html>', 200, 'text/html'), 'rejected'],
  [respond({ error: { message: 'no such route' } }, 404), 'rejected'],
  [respond('', 429), 'rate-limit'],
])('never records a fault of another endpoint (%#)', (response, kind) => {
  expect(embeddings().readResponse(response)).toMatchObject({ fault: { kind } });
});

it('records a stored job that failed, but not a background response that did', () => {
  const failed = (object: string) => respond({ object, status: 'failed', error: { message: 'x' } });
  expect(get('/v1/batches/1').readResponse(failed('batch')).kind).toBe('answer');
  expect(get('/v1/responses/resp_1').readResponse(failed('response')).kind).toBe('fault');
});

it('records that a file is gone', () => {
  const wire = get('/v1/files/file-1');
  expect(wire.call).toMatchObject({ body: null });
  expect(wire.readResponse(respond({ error: {} }, 404))).toMatchObject({ answer: { status: 404 } });
  expect([wire.call, embeddings().call].map(needsProviderState)).toEqual([true, false]);
});

it.each([
  ['POST /chat/completions', true],
  ['POST /openai/responses', true],
  ['POST /anthropic/v1/messages', true],
  ['POST /v1beta/models/m:streamGenerateContent', true],
  ['POST /v1beta/models/m:batchEmbedContents', true],
  ['POST /v1/audio/speech', true],
  ['GET /v1/responses/resp_1', true],
  ['GET /v1/messages', false],
  ['POST /channels/1/messages', false],
  ['POST /surveys/7/responses', false],
  ['POST /v1/files', false],
  ['POST /v1/files OpenAI/JS', true],
  ['POST /v1/conversations Shop/JS', false],
  ['POST /v1/oauth/token Anthropic/JS', false],
  ['POST /v1beta/interactions', true],
  ['GET /v1beta/interactions/v1_abc', true],
  ['POST /v1beta1/projects/p/locations/global/interactions', true],
  ['POST /v1/interactions google-genai-sdk/3', true],
  ['POST /v1/interactions Shop/JS', false],
  ['POST /api/embed ollama-js/0', true],
  ['POST /api/chat Shop/JS', false],
])("knows whether %s is a provider's", (line, expected) => {
  const [method, path, sender] = line.split(' ');
  expect(isProviderPath(method!, path!, () => `${sender} 1.0`)).toBe(expected);
});

it.each([
  ['/v1/completions', true],
  ['/openai/deployments/d/completions?api-version=1', true],
  ['/model/amazon.nova-pro-v1%3A0/converse-stream', true],
  ['/v1beta/interactions?alt=sse', true],
  ['/v1/threads/thread_1/runs', true],
  ['/v1/threads/thread_1/messages', false],
  ['/model/amazon.titan-embed-text-v2%3A0/invoke', false],
  ['/v1/messages/count_tokens', false],
  ['/v1/publishers/anthropic/models/count-tokens:rawPredict', false],
  ['/v1/embeddings', false],
])('knows whether a model answers at %s', (path, expected) => {
  expect(asksModel(post(path, {}).call as any)).toBe(expected);
});
