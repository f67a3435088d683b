import type { ModelReply } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  defined,
  extraOf,
  isAbsent,
  isBlank,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
} from '../../fields.ts';
import { count, readUsage, type UsageRules, writeUsage } from '../../model/usage.ts';
import { asSteps, decodeStep, encodeItem } from './steps.ts';

/** What Google's own tools read, and the model's thinking, are counted apart. */
const USAGE: UsageRules = {
  total: (given) =>
    isAbsent(given.total_input_tokens ?? given.total_output_tokens)
      ? null
      : {
          input: count(given.total_input_tokens) + count(given.total_tool_use_tokens),
          output: count(given.total_output_tokens) + count(given.total_thought_tokens),
        },
  counts: ({ input, output }, breakdown) => ({
    total_input_tokens: input - count(breakdown.total_tool_use_tokens),
    total_output_tokens: output - count(breakdown.total_thought_tokens),
    total_tokens: input + output,
  }),
};

export function decodeReply(response: JsonObject): ModelReply {
  const { id, model, status, steps, outputs, usage: given, ...rest } = omit(response, 'object');
  if (typeof status !== 'string') throw new ShapeError('no status');
  const { usage, breakdown } = readUsage(given, USAGE);
  return {
    parts: objectsOf(steps ?? outputs).flatMap(decodeStep),
    finishReason: status,
    usage,
    ...optionalText('id', id),
    ...optionalText('model', model),
    ...extraOf({ ...rest, usage: breakdown, asOutputs: outputs && !steps ? true : undefined }),
  };
}

export function encodeReply(reply: ModelReply): JsonObject {
  const { asOutputs, ...rest } = reply.extra ?? {};
  const items = reply.parts.map(encodeItem);
  return defined({
    id: reply.id,
    object: 'interaction',
    model: reply.model,
    status: reply.finishReason,
    ...(asOutputs ? { outputs: items } : { steps: isBlank(items) ? undefined : asSteps(items) }),
    ...rest,
    usage: writeUsage(reply, USAGE),
  });
}
