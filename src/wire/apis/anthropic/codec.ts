import { writeNamedEvents } from '../../http/event-stream.ts';
import type { Codec, Route } from '../../model/codec.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest } from './request.ts';
import { joinStream, splitStream } from './stream.ts';

/** Vertex AI, and Bedrock without streaming: its streams are binary, and are not read. */
const HOSTED =
  /\/anthropic\/models\/([^/]+):(?:rawPredict|streamRawPredict)$|\/model\/([^/]*anthropic[^/]*)\/invoke$/;

function route(pathname: string): Route | null {
  if (pathname.endsWith('/messages')) return {};
  const match = HOSTED.exec(pathname);
  const model = match?.[1] ?? match?.[2];
  return model === undefined || model === 'count-tokens' ? null : { model };
}

export const anthropic: Codec = {
  name: 'anthropic',
  route,
  decodeRequest,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  writeEvents: writeNamedEvents,
  errorBody: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
};
