// Exports are read leniently: a field that is missing, or of another type, is passed over.
import { isObject } from '../base/json.ts';
import { parseKeepingDigits } from '../wire/exact-numbers.ts';
import type { Fields } from './trace.ts';

/** Far more than any export nests, and far less than the stack holds. */
export const MAX_NESTING = 40;

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The first of the values that is text, and not empty. */
export function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === 'string' && value !== '');
}

/** The first of the values that is a count. OTLP writes whole numbers as text. */
export function firstCount(...values: unknown[]): number | undefined {
  return values.map(Number).find((count) => count > 0 && Number.isSafeInteger(count));
}

/** Takes JSON out of a string, however often it was put into one. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*["[{]/.test(value)) return value;
  const inner = parseKeepingDigits(value);
  return inner === undefined ? value : decoded(inner);
}

/** Milliseconds, from a date, `[seconds, nanoseconds]`, or a number whose size tells its unit. */
export function timeOf(value: unknown): number | undefined {
  let time = Array.isArray(value) ? Number(value[0]) + Number(value[1]) / 1e9 : Number(value);
  if (Number.isNaN(time) && typeof value === 'string') {
    // `Date` drops microseconds, and takes a time without a zone to be local.
    const [, whole, fraction = 0, zone] = /^(.{10}[T ][\d:]{8})(\.\d+)?(.*)$/.exec(value) ?? [];
    time = Date.parse(`${whole}${zone || 'Z'}`) / 1000 + Number(fraction);
  }
  if (!(time > 0 && Number.isFinite(time))) return undefined;
  while (time >= 1e11) time /= 1000;
  return time * 1000;
}

/** The total of a usage object, in any of its spellings. */
export function tokensOf(value: unknown): number | undefined {
  const usage = fieldsOf(decoded(value));
  const count = (...keys: string[]): number => firstCount(...keys.map((key) => usage[key])) ?? 0;
  const input = count(
    'input_tokens',
    'prompt_tokens',
    'inputTokens',
    'promptTokens',
    'input',
    'prompt',
  );
  const output = count(
    'output_tokens',
    'completion_tokens',
    'outputTokens',
    'completionTokens',
    'output',
    'completion',
  );
  // Anthropic counts cached input apart, and not every tracer adds it in.
  const cached = count('cache_read_input_tokens') + count('cache_creation_input_tokens');
  const sum = input + output + (cached > input ? cached : 0);
  return firstCount(Math.max(sum, count('total_tokens', 'totalTokens', 'total')));
}

/** A copy without what lies deeper than a person would assert on. */
export function shallow(value: unknown, levels = 8): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (levels === 0) return null;
  if (Array.isArray(value)) return value.map((item) => shallow(item, levels - 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, shallow(item, levels - 1)]),
  );
}
