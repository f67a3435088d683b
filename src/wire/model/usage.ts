import type { ModelReply, Usage } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { withPlainNumbers } from '../exact-numbers.ts';
import { type Field, fieldsWhere, isBlank, objectOf } from '../fields.ts';

/** How one API counts tokens. */
export interface UsageRules {
  /** Null when the provider gave no counts. */
  total(given: JsonObject): Usage | null;
  /** The API's main counts, worked back from the totals and the rest of the breakdown. */
  counts(usage: Usage, breakdown: JsonObject): JsonObject;
}

export function count(value: Field): number {
  return typeof value === 'number' ? value : 0;
}

/** The totals, and whatever else of the provider's figures cannot be worked out from them. */
export function readUsage(
  value: Field,
  rules: UsageRules,
): { usage: Usage | null; breakdown: JsonObject } {
  const given = withPlainNumbers(objectOf(value));
  const usage = rules.total(given);
  const counts = usage ? rules.counts(usage, given) : {};
  return { usage, breakdown: fieldsWhere(given, (item, key) => item !== counts[key]) };
}

export function writeUsage(reply: ModelReply, rules: UsageRules): JsonObject | undefined {
  const breakdown = objectOf(reply.extra?.usage);
  if (reply.usage) return { ...rules.counts(reply.usage, breakdown), ...breakdown };
  return isBlank(breakdown) ? undefined : breakdown;
}

/** Both OpenAI APIs. Some compatible providers count reasoning only in `total_tokens`. */
export function openAiUsage(inputKey: string, outputKey: string): UsageRules {
  return {
    total(given) {
      if (![inputKey, outputKey, 'total_tokens'].some((key) => typeof given[key] === 'number'))
        return null;
      const input = count(given[inputKey]);
      return {
        input,
        output: Math.max(count(given[outputKey]), count(given.total_tokens) - input),
      };
    },
    counts: ({ input, output }) => ({
      [inputKey]: input,
      [outputKey]: output,
      total_tokens: input + output,
    }),
  };
}
