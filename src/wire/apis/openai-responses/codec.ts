import { objectsOf, textOf } from '../../fields.ts';
import { serverSent, writeNamedEvents } from '../../http/event-stream.ts';
import { errorBody } from '../../http/read-response.ts';
import type { Codec } from '../../model/codec.ts';
import { deploymentIn } from '../../provider/paths.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';
import { joinStream, splitStream } from './stream.ts';

const framing = serverSent(writeNamedEvents);

export const openAiResponses: Codec = {
  name: 'openai-responses',
  route: (pathname) =>
    pathname.endsWith('/responses') ? { ...deploymentIn(pathname), framing } : null,
  decodeRequest,
  resultWriters,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  errorBody,
  sdk: {
    provider: 'openai',
    addFields(response) {
      if (response.object !== 'response') return response;
      const texts = objectsOf(response.output)
        .flatMap((item) => (item.type === 'message' ? objectsOf(item.content) : []))
        .map((part) => (part.type === 'output_text' ? textOf(part.text) : ''));
      return { ...response, output_text: texts.join('') };
    },
    replyId: 'resp_agentcassette_replay',
    callIdPrefix: 'call_replay_',
    finish: { done: 'completed', tools: 'completed', length: 'incomplete', filtered: 'incomplete' },
  },
};
