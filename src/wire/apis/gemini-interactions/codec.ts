import { serverSent, writeNamedEvents } from '../../http/event-stream.ts';
import type { Codec } from '../../model/codec.ts';
import { isInteractions } from '../../provider/paths.ts';
import { gemini } from '../gemini/codec.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';
import { joinStream, splitStream } from './stream.ts';

const framing = serverSent(
  (events) => `${writeNamedEvents(events, 'event_type')}event: done\ndata: [DONE]\n\n`,
);

export const geminiInteractions: Codec = {
  name: 'gemini-interactions',
  route: (pathname, { url, headers }) =>
    pathname.endsWith('/interactions') &&
    isInteractions(pathname, url.host, () => headers?.get('user-agent') ?? '')
      ? { framing }
      : null,
  decodeRequest,
  resultWriters,
  errorIn: ({ status, errors }) =>
    status === 'failed' ? (errors ?? 'the interaction failed') : undefined,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  errorBody: gemini.errorBody,
  sdk: {
    provider: 'google',
    replyId: 'agentcassette-replay',
    callIdPrefix: 'call_replay_',
    finish: {
      done: 'completed',
      tools: 'requires_action',
      length: 'incomplete',
      filtered: 'incomplete',
    },
  },
  view: { messagePerPart: true, hasSequence: true },
};
