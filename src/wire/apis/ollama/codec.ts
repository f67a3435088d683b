// Ollama's own API: `/api/chat`, and `/api/generate`, which takes one prompt and has no tools.
import { isObject } from '../../../base/json.ts';
import type { JsonObject } from '../../../types/json.ts';
import { parseExactly, stringifyExactly } from '../../exact-numbers.ts';
import type { ParsedStream } from '../../http/event-stream.ts';
import type { Codec, Framing } from '../../model/codec.ts';
import { isOllama } from '../../provider/paths.ts';
import { decodeReply, encodeReply, joinStream, splitStream } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';

const framing: Framing = {
  contentType: 'application/x-ndjson',
  read: readLines,
  write: (events) => events.map((event) => `${stringifyExactly(event)}\n`).join(''),
};

/** A whole reply reads as a stream of one line. */
function readLines(body: Uint8Array): ParsedStream | null {
  const text = new TextDecoder().decode(body).trim();
  if (!text.startsWith('{')) return null;
  const whole = parseExactly(text);
  const lines = whole ? [whole] : text.split(/\s*\n\s*/).map(parseExactly);
  const events = lines.filter((line): line is JsonObject => isObject(line));
  return { events, done: false, broken: events.length < lines.length };
}

export const ollama: Codec = {
  name: 'ollama',
  route: (pathname, { url, headers, body }) =>
    /\/api\/(?:chat|generate)$/.test(pathname) && isOllama(url.host, headers?.get('user-agent'))
      ? { streamed: body.stream !== false, framing }
      : null,
  decodeRequest,
  resultWriters,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  errorBody: (error) => ({ error }),
  sdk: {
    provider: 'ollama',
    finish: { done: 'stop', tools: 'stop', length: 'length', filtered: 'stop' },
  },
};
