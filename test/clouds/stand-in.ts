// Bedrock, Vertex AI, Ollama and Vercel's gateway on loopback. The signature is checked from AWS's
// description of it, with none of the code that makes one.
import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { EventStreamCodec } from '@smithy/core/event-streams';
import { onTestFinished } from 'vitest';
import { chatReply } from '../support/server.ts';

export const AWS_KEYS = {
  AWS_ACCESS_KEY_ID: 'made-up-id-0123456789',
  AWS_SECRET_ACCESS_KEY: 'made-up-secret-0123456789',
  AWS_SESSION_TOKEN: 'made-up-session-0123456789',
};
export const API_KEY = 'made-up-api-key-0123456789';

export const PROFILE = `[work]
aws_access_key_id = ${AWS_KEYS.AWS_ACCESS_KEY_ID}
aws_secret_access_key = ${AWS_KEYS.AWS_SECRET_ACCESS_KEY}
aws_session_token = ${AWS_KEYS.AWS_SESSION_TOKEN}
`;

const sha256 = (data: string) => createHash('sha256').update(data).digest('hex');
const hmac = (key: Buffer, data: string) => createHmac('sha256', key).update(data).digest();

/** `region/service`, if the signature is right. */
function signedFor({ method, url = '', headers }: IncomingMessage, host: string, body: string) {
  const [, id, scope = '', names = '', signature] =
    /^AWS4-HMAC-SHA256 Credential=([^/]+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/.exec(
      headers.authorization ?? '',
    ) ?? [];
  const signed = names.split(';');
  const needed = ['host', ...Object.keys(headers).filter((name) => name.startsWith('x-amz-'))];
  const canonical = [
    method,
    url.split('/').map(encodeURIComponent).join('/'),
    '',
    signed.map((name) => `${name}:${name === 'host' ? host : String(headers[name])}\n`).join(''),
    names,
    sha256(body),
  ].join('\n');
  const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha256(canonical)].join('\n');
  const secret = Buffer.from(`AWS4${AWS_KEYS.AWS_SECRET_ACCESS_KEY}`);
  const isRight =
    id === AWS_KEYS.AWS_ACCESS_KEY_ID &&
    headers['x-amz-security-token'] === AWS_KEYS.AWS_SESSION_TOKEN &&
    needed.every((name) => signed.includes(name)) &&
    [...scope.split('/'), toSign].reduce(hmac, secret).toString('hex') === signature;
  return isRight ? scope.split('/').slice(1, 3).join('/') : null;
}

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (utf8) => Buffer.from(utf8),
);
const frame = ([type, payload]: [string, object]) =>
  codec.encode({
    headers: {
      ':message-type': { type: 'string', value: 'event' },
      ':event-type': { type: 'string', value: type },
      ':content-type': { type: 'string', value: 'application/json' },
    },
    body: Buffer.from(JSON.stringify(payload)),
  });

/** Asks for `stock`, and then repeats what it said. */
function converseStream({ messages }) {
  const result = messages.at(-1).content[0].toolResult?.content[0].text;
  const toolUse = { toolUseId: `tooluse_${crypto.randomUUID().slice(0, 8)}`, name: 'stock' };
  const deltas = result
    ? [{ text: 'good: ' }, { text: result }]
    : ['{"item":', '"lamp"}'].map((input) => ({ toolUse: { input } }));
  const events: any[] = [
    ['messageStart', { role: 'assistant' }],
    ...(result ? [] : [['contentBlockStart', { contentBlockIndex: 0, start: { toolUse } }]]),
    ...deltas.map((delta) => ['contentBlockDelta', { contentBlockIndex: 0, delta }]),
    ['contentBlockStop', { contentBlockIndex: 0 }],
    ['messageStop', { stopReason: result ? 'end_turn' : 'tool_use' }],
    [
      'metadata',
      { usage: { inputTokens: 90, outputTokens: 10, totalTokens: 100 }, metrics: { latencyMs: 1 } },
    ],
  ];
  return Buffer.concat(events.map(frame));
}

const REPLIES: [RegExp, object][] = [
  [/chat\/completions$/, chatReply('good')],
  [
    /(messages|invoke|:rawPredict)$/,
    {
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model: 'm',
      content: [{ type: 'text', text: 'good' }],
      stop_reason: 'end_turn',
      usage: { input_tokens: 90, output_tokens: 10 },
    },
  ],
  [
    /:generateContent$/,
    {
      candidates: [{ content: { role: 'model', parts: [{ text: 'good' }] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 90, candidatesTokenCount: 10, totalTokenCount: 100 },
    },
  ],
  [
    /api\/chat$/,
    {
      model: 'm',
      message: { role: 'assistant', content: 'good' },
      done: true,
      done_reason: 'stop',
      prompt_eval_count: 90,
      eval_count: 10,
    },
  ],
  [
    /language-model$/,
    {
      content: [{ type: 'text', text: 'good' }],
      finishReason: { unified: 'stop' },
      usage: { inputTokens: { total: 90 }, outputTokens: { total: 10 } },
      warnings: [],
    },
  ],
];

const realFetch = globalThis.fetch;

export async function startClouds() {
  /** Of each call: where it was addressed, and the scope of its signature, or `key`. */
  const calls: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { url = '', headers } = request;
    const host = String(headers['x-meant-for'] ?? headers.host);
    const keys = [headers.authorization, headers['x-api-key'], headers['x-goog-api-key']];
    const hasKey = keys.some((key) => key?.includes(API_KEY));
    const caller = signedFor(request, host, body) ?? (hasKey ? 'key' : 'nobody');
    calls.push(`${host}${url} ${caller}`);
    response.setHeader('content-type', 'application/json');
    if (caller === 'nobody' && !url.startsWith('/api/')) {
      response.writeHead(403).end('{"message":"The request signature does not match."}');
    } else if (url.endsWith('/converse-stream')) {
      response.setHeader('content-type', 'application/vnd.amazon.eventstream');
      response.end(converseStream(JSON.parse(body)));
    } else {
      const reply = JSON.stringify(REPLIES.find(([path]) => path.test(url))?.[1] ?? {});
      const isJudge = body.includes('"model":"judge"');
      response.end(isJudge ? reply.replace('"good"', JSON.stringify('{"verdict":"pass"}')) : reply);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** For the gateway's live calls: brings them here, whatever host they are for. */
  const fetch: typeof realFetch = (input, init) => {
    const { host, pathname } = new URL(input instanceof Request ? input.url : input);
    const headers = new Headers(init?.headers);
    headers.set('x-meant-for', host);
    return realFetch(url + pathname, { ...init, headers });
  };
  return { url, calls, fetch };
}
