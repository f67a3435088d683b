import { isObject } from '../../../base/json.ts';
import type { JsonObject } from '../../../types/json.ts';
import { fieldAt, listAt, textOf } from '../../fields.ts';
import type { Codec } from '../../model/codec.ts';
import { decodeReply, encodeReply } from './reply.ts';
import { decodeRequest, resultWriters } from './request.ts';
import { converseRoute, errorBody, invokeRoute } from './routes.ts';
import { joinStream, splitStream } from './stream.ts';

export const bedrockConverse: Codec = {
  name: 'bedrock-converse',
  closesCutCalls: true,
  route: converseRoute,
  decodeRequest,
  resultWriters,
  decodeReply,
  encodeReply,
  joinStream,
  splitStream,
  errorBody,
  ownTools: {
    callIn: ({ toolUse }) =>
      isObject(toolUse) ? { name: textOf(toolUse.name), args: toolUse.input ?? {} } : undefined,
  },
  sdk: {
    provider: 'bedrock',
    callIdPrefix: 'tooluse_replay_',
    finish: {
      done: 'end_turn',
      tools: 'tool_use',
      length: 'max_tokens',
      filtered: 'content_filtered',
    },
  },
  view: { messagePerPart: true, hasSequence: true, resultsAreJson: true },
};

/** Through InvokeModel, Nova takes and gives the bodies of Converse. */
export const amazonNova: Codec = {
  ...bedrockConverse,
  name: 'amazon-nova',
  route: (pathname, { body }) =>
    invokeRoute(pathname, /amazon\.nova/, body.schemaVersion === 'messages-v1'),
  decodeRequest: (body, route) => ({ ...decodeRequest(body, route), api: 'amazon-nova' }),
  joinStream(stream) {
    const whole = joinStream(stream);
    const blocks = listAt(fieldAt(whole?.output, 'message'), 'content');
    return whole && { ...whole, output: { message: { content: joinTexts(blocks) } } };
  },
};

/** Nova streams each piece of a text as a block of its own. */
function joinTexts(blocks: JsonObject[]): JsonObject[] {
  const joined: JsonObject[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (typeof last?.text === 'string' && typeof block.text === 'string') last.text += block.text;
    else joined.push(block);
  }
  return joined;
}
