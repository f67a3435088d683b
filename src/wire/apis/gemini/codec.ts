import { writeDataEvents } from '../../http/event-stream.ts';
import type { Codec, UrlFacts } from '../../model/codec.ts';
import { ownTools } from './own-tools.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';
import { sdk } from './sdk.ts';
import { joinStream, splitStream } from './stream.ts';

const STATUSES: Partial<Record<number, string>> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  503: 'UNAVAILABLE',
  504: 'DEADLINE_EXCEEDED',
};

function route(pathname: string, query: URLSearchParams): UrlFacts | null {
  const match =
    /^.*\/(?:models\/|(?=tunedModels\/|endpoints\/))(.+):(streamG|g)enerateContent$/.exec(pathname);
  const eventsAsArray = query.get('alt') !== 'sse';
  return match && { model: match[1], streamed: match[2] === 'streamG', eventsAsArray };
}

export const gemini: Codec = {
  name: 'gemini',
  route,
  decodeRequest,
  resultWriters,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  writeEvents: writeDataEvents,
  errorBody: (message, code = 400) => ({
    error: { code, message, status: STATUSES[code] ?? 'UNKNOWN' },
  }),
  sdk,
  ownTools,
  view: { messagePerPart: true, resultsAreJson: true },
};
