import { isObject } from '../../base/json.ts';
import type { ModelReply, Usage } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { withPlainNumbers } from '../exact-numbers.ts';
import { type Field, fieldsWhere, isBlank, objectOf } from '../fields.ts';

/** As each API names them. */
const CACHE_READS = [
  'cached_tokens',
  'cache_read_input_tokens',
  'cachedContentTokenCount',
  'prompt_cache_hit_tokens',
  'cacheReadInputTokens',
  'cacheReadInputTokenCount',
  'total_cached_tokens',
  'cacheRead',
  'cachedInputTokens',
];
const CACHE_WRITES = [
  'cache_write_tokens',
  'cache_creation_input_tokens',
  'cacheWriteInputTokens',
  'cacheWriteInputTokenCount',
  'cacheWrite',
];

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

/** With the parts of the input that have prices of their own, where the provider told them. */
export interface BilledUsage extends Usage {
  cacheRead?: number;
  cacheWrite?: number;
}

export function billedUsage({ usage, extra }: ModelReply): BilledUsage | null {
  if (!usage || !isObject(extra?.usage)) return usage;
  const given = extra.usage;
  const details = given.prompt_tokens_details ?? given.input_tokens_details ?? given.inputTokens;
  const all = { ...given, ...(isObject(details) ? details : {}) };
  // A proxy may give one figure under two names.
  const figure = (names: string[]): number | undefined =>
    Math.max(...names.map((name) => count(all[name]))) || undefined;
  return { ...usage, cacheRead: figure(CACHE_READS), cacheWrite: figure(CACHE_WRITES) };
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
