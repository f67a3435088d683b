import { isObject } from '../../../base/json.ts';
import type { ModelReply, Part } from '../../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  type Field,
  isAbsent,
  objectOf,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
} from '../../fields.ts';
import { argumentsText, callFields } from '../../model/tool-call.ts';
import { count } from '../../model/usage.ts';
import { decodePart } from './request.ts';

export function decodeReply(whole: JsonObject): ModelReply {
  // The SDK puts its own in place of `request`, and of the response's body and headers.
  const { content, finishReason, response, ...rest } = omit(whole, 'request');
  if (!Array.isArray(content)) throw new ShapeError('no content');
  const { id, modelId, timestamp } = objectOf(response);
  const { inputTokens, outputTokens, totalTokens } = objectOf(rest.usage);
  const [input, output] = [totalOf(inputTokens), totalOf(outputTokens)];
  const reason = isObject(finishReason) ? finishReason.unified : finishReason;
  return {
    parts: objectsOf(content).map(decodePart),
    finishReason: isAbsent(reason) ? null : textOf(reason),
    usage: isAbsent(input ?? output)
      ? null
      : // In version 2, some providers count reasoning only in the total.
        { input: count(input), output: Math.max(count(output), count(totalTokens) - count(input)) },
    ...optionalText('id', id),
    ...optionalText('model', modelId),
    ...extraOf({ ...rest, timestamp, finish: isObject(finishReason) ? finishReason : undefined }),
  };
}

/** Version 2 has plain counts and a plain finish reason, where later ones have objects. */
function totalOf(tokens: Field): Field {
  return isObject(tokens) ? tokens.total : tokens;
}

export function encodeReply(reply: ModelReply): JsonObject {
  const { timestamp, finish, ...rest } = reply.extra ?? {};
  return {
    content: reply.parts.map(encodePart),
    finishReason: finish ?? reply.finishReason,
    usage: {},
    warnings: [],
    ...rest,
    response: defined({ id: reply.id, modelId: reply.model, timestamp }),
  };
}

function encodePart(part: Part): JsonValue {
  if (part.type === 'opaque') return part.value;
  if (part.type === 'toolResult') throw new TypeError('A reply holds no result of the agent');
  if (part.type !== 'toolCall') return { type: part.type, text: part.text, ...part.extra };
  const { id: toolCallId, name: toolName } = part;
  const input = argumentsText(part);
  return defined({ type: 'tool-call', toolCallId, toolName, input, ...callFields(part) });
}
