import { writeNamedEvents } from '../../http/event-stream.ts';
import { errorBody } from '../../http/read-response.ts';
import type { Codec } from '../../model/codec.ts';
import { deploymentIn } from '../../provider/paths.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest } from './request.ts';
import { joinStream, splitStream } from './stream.ts';

export const openAiResponses: Codec = {
  name: 'openai-responses',
  route: (pathname) => (pathname.endsWith('/responses') ? deploymentIn(pathname) : null),
  decodeRequest,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  writeEvents: writeNamedEvents,
  errorBody,
};
