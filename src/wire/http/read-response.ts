import { parseJson } from '../../base/json.ts';
import type { Answer } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { writeChunks } from '../apis/bedrock/chunks.ts';
import type { GivenAnswer, HttpResponse, Reading } from '../protocol.ts';
import { readBody, writeBody } from './body.ts';
import { inUtf8 } from './decode-body.ts';
import { type ParsedStream, readEvents } from './event-stream.ts';
import { cutShort, faultOfStatus, faultWithin, type ProviderFault } from './faults.ts';

export function faultInStream({ events, broken }: ParsedStream): ProviderFault | null {
  for (const event of events) {
    const fault = faultWithin(event);
    if (fault) return fault;
  }
  return broken ? cutShort() : null;
}

export function readRefusal(response: HttpResponse): Reading {
  const text = new TextDecoder().decode(response.body);
  const said = parseJson(text) ?? readEvents(text)?.events[0] ?? text;
  const fault = faultOfStatus(response.status, said);
  return fault ? failed(fault) : verbatim(response);
}

export function verbatim(response: HttpResponse): Reading {
  return { kind: 'answer', answer: httpAnswer(response) };
}

/** Text in another charset is kept, and replayed, as UTF-8, so that it can be redacted. */
export function httpAnswer({ status, contentType: sentAs, body }: HttpResponse): GivenAnswer {
  const bytes = inUtf8(body, sentAs);
  const contentType =
    bytes === body ? sentAs : `${sentAs.replace(/; *charset=[^;]*/i, '')}; charset=utf-8`;
  return { kind: 'http', status, contentType, body: readBody(bytes, contentType) };
}

export function failed(fault: ProviderFault): Reading {
  return { kind: 'fault', fault };
}

export function writeVerbatim(
  answer: Answer & { kind: 'http' },
): HttpResponse<string | Uint8Array> {
  const { status, contentType, body } = answer;
  const chunks = contentType.includes('amazon.eventstream') && 'json' in body && body.json;
  return {
    status,
    contentType,
    body: Array.isArray(chunks) ? writeChunks(chunks) : writeBody(body),
  };
}

/** OpenAI's shape, which most providers share. */
export function errorBody(message: string, status = 400): JsonObject {
  const type = status >= 500 ? 'server_error' : 'invalid_request_error';
  return { error: { message, type, param: null, code: null } };
}
