import { textOf } from '../../fields.ts';
import { serverSent, writeNamedEvents } from '../../http/event-stream.ts';
import type { Codec } from '../../model/codec.ts';
import { invokeRoute } from '../bedrock/routes.ts';
import { encodeBlock } from './blocks.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';
import { joinStream, splitStream } from './stream.ts';

const VERTEX = /\/anthropic\/models\/([^/]+):(?:rawPredict|streamRawPredict)$/;
const framing = serverSent(writeNamedEvents);

const ERROR_TYPES: Partial<Record<number, string>> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const route: Codec['route'] = (pathname, { body }) => {
  if (pathname.endsWith('/messages')) return { framing };
  const model = VERTEX.exec(pathname)?.[1];
  if (model === undefined) return invokeRoute(pathname, /anthropic/, 'anthropic_version' in body);
  return model === 'count-tokens' ? null : { model, framing };
};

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
