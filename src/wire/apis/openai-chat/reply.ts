import { isObject } from '../../../base/json.ts';
import type { ModelReply } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  isAbsent,
  objectOf,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
  unless,
  withoutBlanks,
} from '../../fields.ts';
import { openAiUsage, readUsage, writeUsage } from '../../model/usage.ts';
import { decodeMessage, encodeMessage, isParsedJson } from './message.ts';

const USAGE = openAiUsage('prompt_tokens', 'completion_tokens');

export function decodeReply(response: JsonObject): ModelReply {
  const {
    id,
    model,
    choices,
    created,
    usage: given,
    ...rest
  } = omit(response, 'object', 'obfuscation');
  const [first, ...otherChoices] = objectsOf(choices);
  const { message, finish_reason: reason, ...choice } = omit(first ?? {}, 'index');
  // A filtered choice may have a reason and no message.
  if (!isObject(message) && reason !== 'content_filter') throw new ShapeError('no message');
  const { content } = objectOf(message);
  const { parts, unknown } = decodeMessage(objectOf(message));
  // An agent can tell these from null and from a string.
  if (content === '') unknown.content = '';
  if (Array.isArray(content)) unknown.content = [];
  if (isParsedJson(content)) unknown.content = {};
  const { usage, breakdown } = readUsage(given ?? objectOf(rest.x_groq).usage, USAGE);
  return {
    parts,
    finishReason: isAbsent(reason) ? null : textOf(reason),
    usage,
    ...optionalText('id', id),
    ...optionalText('model', model),
    ...extraOf({
      ...rest,
      created: unless(0, created),
      message: unknown,
      // Agents send the message back, and Groq refuses one with a `refusal`, even of null.
      withoutRefusal: isObject(message) && !('refusal' in message) ? true : undefined,
      choice: withoutBlanks(choice),
      otherChoices,
      usage: breakdown,
    }),
  };
}

export function encodeReply(reply: ModelReply, request: JsonObject): JsonObject {
  const { message, withoutRefusal, choice, otherChoices, ...rest } = reply.extra ?? {};
  const whole = encodeMessage(reply.parts, objectOf(message));
  // Older recordings do not say, but Groq signs its replies.
  const hadNone = withoutRefusal === true || ('x_groq' in rest && whole.refusal === null);
  const first = {
    index: 0,
    message: hadNone ? omit(whole, 'refusal') : whole,
    logprobs: null,
    finish_reason: reply.finishReason,
    ...objectOf(choice),
  };
  return defined({
    id: reply.id,
    object: 'chat.completion',
    created: 0,
    model: reply.model,
    ...rest,
    choices: [first, ...objectsOf(otherChoices)].map((each) =>
      request.stream !== true && 'lastPieces' in each ? omit(each, 'lastPieces') : each,
    ),
    usage: writeUsage(reply, USAGE),
  });
}
