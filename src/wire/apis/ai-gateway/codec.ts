// The AI SDK's gateway takes and gives the SDK's own types, `LanguageModelV2` and later, as JSON.
import { fieldAt, textOf } from '../../fields.ts';
import { serverSent, writeDataEvents } from '../../http/event-stream.ts';
import { errorBody } from '../../http/read-response.ts';
import type { Codec } from '../../model/codec.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';
import { joinStream, splitStream } from './stream.ts';

const framing = serverSent(writeDataEvents);

export const aiGateway: Codec = {
  name: 'ai-gateway',
  route(pathname, { headers }) {
    const model = pathname.endsWith('/language-model') && headers?.get('ai-language-model-id');
    if (!model || !headers) return null;
    return {
      model,
      streamed: headers.get('ai-language-model-streaming') === 'true',
      version: headers.get('ai-language-model-specification-version') ?? undefined,
      framing,
    };
  },
  decodeRequest,
  resultWriters,
  errorIn: ({ finishReason: reason }) =>
    (fieldAt(reason, 'unified') ?? reason) === 'error' ? 'finishReason is error' : undefined,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  errorBody,
  ownTools: {
    callIn: ({ type, toolName, input }) =>
      type === 'tool-call' ? { name: textOf(toolName), args: input ?? {} } : undefined,
  },
  sdk: {
    provider: 'ai-gateway',
    callIdPrefix: 'call_replay_',
    finish: { done: 'stop', tools: 'tool-calls', length: 'length', filtered: 'content-filter' },
  },
  view: { hasSequence: true, resultsAreJson: true },
};
