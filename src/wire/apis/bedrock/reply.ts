import type { ModelReply } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  fieldAt,
  isAbsent,
  objectsOf,
  ShapeError,
  textOf,
} from '../../fields.ts';
import { count, readUsage, type UsageRules, writeUsage } from '../../model/usage.ts';
import { decodeBlock, encodeBlock } from './blocks.ts';

/** Cached input is counted apart from `inputTokens`. */
const USAGE: UsageRules = {
  total: (given) =>
    isAbsent(given.inputTokens ?? given.outputTokens)
      ? null
      : { input: count(given.inputTokens) + cached(given), output: count(given.outputTokens) },
  counts: ({ input, output }, breakdown) => ({
    inputTokens: input - cached(breakdown),
    outputTokens: output,
    totalTokens: input + output,
  }),
};

/** Nova has the second names, and Converse may give both. */
function cached(usage: JsonObject): number {
  return (
    count(usage.cacheReadInputTokens ?? usage.cacheReadInputTokenCount) +
    count(usage.cacheWriteInputTokens ?? usage.cacheWriteInputTokenCount)
  );
}

export function decodeReply(response: JsonObject): ModelReply {
  const { output, stopReason, usage: given, ...rest } = response;
  const content = fieldAt(fieldAt(output, 'message'), 'content');
  if (!Array.isArray(content)) throw new ShapeError('no content');
  const { usage, breakdown } = readUsage(given, USAGE);
  return {
    parts: objectsOf(content).map((block) => decodeBlock(block, true)),
    finishReason: isAbsent(stopReason) ? null : textOf(stopReason),
    usage,
    ...extraOf({ ...rest, usage: breakdown }),
  };
}

export function encodeReply(reply: ModelReply): JsonObject {
  return defined({
    output: { message: { role: 'assistant', content: reply.parts.map(encodeBlock) } },
    stopReason: reply.finishReason,
    ...reply.extra,
    usage: writeUsage(reply, USAGE),
  });
}
