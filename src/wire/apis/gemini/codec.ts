import { stringifyExactly } from '../../exact-numbers.ts';
import { serverSent, writeDataEvents } from '../../http/event-stream.ts';
import type { Codec, Framing, Route } from '../../model/codec.ts';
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

const AS_EVENTS = serverSent(writeDataEvents);
const AS_LIST: Framing = { contentType: 'application/json', write: stringifyExactly };

function route(pathname: string, { url }: { url: URL }): Route | null {
  const match =
    /^.*\/(?:models\/|(?=tunedModels\/|endpoints\/))(.+):(streamG|g)enerateContent$/.exec(pathname);
  const framing = url.searchParams.get('alt') === 'sse' ? AS_EVENTS : AS_LIST;
  return match && { model: match[1], streamed: match[2] === 'streamG', framing };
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
  errorBody: (message, code = 400) => ({
    error: { code, message, status: STATUSES[code] ?? 'UNKNOWN' },
  }),
  sdk,
  ownTools,
  view: { messagePerPart: true, resultsAreJson: true },
};
