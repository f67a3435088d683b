import { textOf } from '../../fields.ts';
import { writeNamedEvents } from '../../http/event-stream.ts';
import type { Codec, UrlFacts } from '../../model/codec.ts';
import { encodeBlock } from './blocks.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';
import { joinStream, splitStream } from './stream.ts';

/** Vertex AI, and Bedrock without streaming: its streams are binary, and are not read. */
const HOSTED =
  /\/anthropic\/models\/([^/]+):(?:rawPredict|streamRawPredict)$|\/model\/([^/]*anthropic[^/]*)\/invoke$/;

const ERROR_TYPES: Partial<Record<number, string>> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function route(pathname: string): UrlFacts | null {
  if (pathname.endsWith('/messages')) return {};
  const match = HOSTED.exec(pathname);
  const model = match?.[1] ?? match?.[2];
  return model === undefined || model === 'count-tokens' ? null : { model };
}

export const anthropic: Codec = {
  name: 'anthropic',
  closesCutCalls: true,
  route,
  decodeRequest,
  resultWriters,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  writeEvents: writeNamedEvents,
  errorBody: (message, status = 400) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message },
  }),
  sdk: {
    provider: 'anthropic',
    // The codec wants a model, which the wrapped function may add later.
    decodeRequest: (request) => ({
      ...decodeRequest(request, { model: 'any' }),
      model: textOf(request.model),
    }),
    replyId: 'msg_agentcassette_replay',
    callIdPrefix: 'toolu_replay_',
    finish: { done: 'end_turn', tools: 'tool_use', length: 'max_tokens', filtered: 'refusal' },
  },
  view: { messagePerPart: true, hasSequence: true, reasoning: (part) => encodeBlock(part, 0) },
};
