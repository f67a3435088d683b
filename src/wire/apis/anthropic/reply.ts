import type { ModelReply } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  isAbsent,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
} from '../../fields.ts';
import { count, readUsage, type UsageRules, writeUsage } from '../../model/usage.ts';
import { decodeBlock, encodeBlock } from './blocks.ts';

/** Anthropic counts cached input apart from `input_tokens`. */
const USAGE: UsageRules = {
  total: (given) =>
    isAbsent(given.input_tokens ?? given.output_tokens)
      ? null
      : { input: count(given.input_tokens) + cached(given), output: count(given.output_tokens) },
  counts: ({ input, output }, breakdown) => ({
    input_tokens: input - cached(breakdown),
    output_tokens: output,
  }),
};

function cached(usage: JsonObject): number {
  return count(usage.cache_creation_input_tokens) + count(usage.cache_read_input_tokens);
}

export function decodeReply(response: JsonObject): ModelReply {
  const {
    id,
    model,
    content,
    stop_reason: reason,
    usage: given,
    ...rest
  } = omit(response, 'type', 'role');
  if (!Array.isArray(content)) throw new ShapeError('no content');
  const { usage, breakdown } = readUsage(given, USAGE);
  return {
    parts: objectsOf(content).map(decodeBlock),
    finishReason: isAbsent(reason) ? null : textOf(reason),
    usage,
    ...optionalText('id', id),
    ...optionalText('model', model),
    ...extraOf({ ...rest, usage: breakdown }),
  };
}

export function encodeReply(reply: ModelReply): JsonObject {
  return defined({
    id: reply.id,
    type: 'message',
    role: 'assistant',
    model: reply.model,
    content: reply.parts.map(encodeBlock),
    stop_reason: reply.finishReason,
    stop_sequence: null,
    stop_details: null,
    ...reply.extra,
    usage: writeUsage(reply, USAGE),
  });
}
