import { listAt } from '../../fields.ts';
import { serverSent, writeDataEvents } from '../../http/event-stream.ts';
import { errorBody } from '../../http/read-response.ts';
import type { Codec } from '../../model/codec.ts';
import { deploymentIn } from '../../provider/paths.ts';
import { invokeRoute } from '../bedrock/routes.ts';
import { joinStream } from './join-stream.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';
import { splitStream } from './split-stream.ts';

const framing = serverSent((events) => `${writeDataEvents(events)}data: [DONE]\n\n`);

export const openAiChat: Codec = {
  name: 'openai-chat',
  route: (pathname) =>
    pathname.endsWith('/chat/completions')
      ? { ...deploymentIn(pathname), framing }
      : invokeRoute(pathname, /openai\./),
  decodeRequest,
  resultWriters,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  errorBody,
  ownTools: {
    // Groq's.
    callsBeside: ({ message }) =>
      listAt(message, 'executed_tools').flatMap(({ type, name = type, arguments: args = {} }) =>
        typeof name === 'string' ? [{ name, args }] : [],
      ),
  },
  sdk: {
    provider: 'openai',
    takes: (request) => 'messages' in request,
    gives: (response) => !('output' in response),
    replyId: 'agentcassette-replay',
    callIdPrefix: 'call_replay_',
    finish: { done: 'stop', tools: 'tool_calls', length: 'length', filtered: 'content_filter' },
  },
};
