import { writeDataEvents } from '../../http/event-stream.ts';
import type { Codec, UrlFacts } from '../../model/codec.ts';
import { ownTools } from './own-tools.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest } from './request.ts';
import { sdk } from './sdk.ts';
import { joinStream, splitStream } from './stream.ts';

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
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  writeEvents: writeDataEvents,
  errorBody: (message) => ({ error: { code: 400, message, status: 'INVALID_ARGUMENT' } }),
  sdk,
  ownTools,
  view: { messagePerPart: true, resultsAreJson: true },
};
