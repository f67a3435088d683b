import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** Parsed when it is JSON. */
  body: any;
  /** Counts this server's requests from 0. */
  index: number;
}

/**
 * A server on loopback. What `answer` returns is sent as JSON; if it returns nothing, it has the
 * response to itself. Hold it with `await using`, or call `close`.
 */
export async function startServer(
  answer: (request: Received, response: ServerResponse) => unknown,
) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    const zipped = request.headers['content-encoding'] === 'gzip';
    const raw = await text(zipped ? request.pipe(createGunzip()) : request).catch(() => '');
    const body = raw && request.headers['content-type']?.includes('json') ? JSON.parse(raw) : raw;
    const received = {
      method: request.method!,
      path: request.url!,
      headers: request.headers,
      body,
      index: requests.length,
    };
    requests.push(received);
    const reply = await answer(received, response);
    if (reply === undefined || response.headersSent) return;
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = async () => {
    server.closeAllConnections();
    await new Promise((closed) => server.close(closed));
  };
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close, [Symbol.asyncDispose]: close };
}

/** A Chat Completions reply with this text, or with these tool calls. */
export function chatReply(answer: string | { name: string; args?: unknown }[], tokens = 100) {
  const message =
    typeof answer === 'string'
      ? { role: 'assistant', content: answer }
      : {
          role: 'assistant',
          content: null,
          tool_calls: answer.map(({ name, args = {} }) => ({
            id: `call_${crypto.randomUUID().slice(0, 8)}`,
            type: 'function',
            function: { name, arguments: JSON.stringify(args) },
          })),
        };
  return {
    id: 'chatcmpl-test',
    object: 'chat.completion',
    created: 1,
    model: 'test-model',
    choices: [
      { index: 0, message, finish_reason: typeof answer === 'string' ? 'stop' : 'tool_calls' },
    ],
    usage: { prompt_tokens: tokens - 10, completion_tokens: 10, total_tokens: tokens },
  };
}
