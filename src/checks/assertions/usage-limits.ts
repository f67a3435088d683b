import * as z from 'zod';
import { formatCount, plural } from '../../base/format.ts';
import { expecting } from '../../base/value-schemas.ts';
import { defineAssertion, type Violation, notSupplied } from '../assertion.ts';

const STREAM_ADVICE = 'A Chat Completions stream needs stream_options.include_usage.';

export const tokenBudget = defineAssertion({
  schema: expecting('a whole number of tokens, such as 5000', z.int().min(0))
    .transform((tokens) => ({ tokens }))
    .describe('The most input and output tokens, cached and reasoning ones included.'),
  spell: ({ tokens }) => String(tokens),
  check: (rule, { tokens }) =>
    checkCount(rule.tokens, tokens, 'token', 'token usage', STREAM_ADVICE),
});

export const maxSteps = defineAssertion({
  schema: expecting('a whole number of model calls, such as 6', z.int().min(0))
    .transform((steps) => ({ steps }))
    .describe('The most model calls.'),
  spell: ({ steps }) => String(steps),
  check: (rule, { steps }) => checkCount(rule.steps, steps, 'step', 'steps'),
});

function checkCount(
  limit: number,
  count: number | null,
  unit: string,
  data: string,
  advice?: string,
): Violation | null {
  if (count !== null && count <= limit) return null;
  const expected = `at most ${plural(limit, unit)}`;
  return count === null || Number.isNaN(count)
    ? notSupplied(expected, data, advice)
    : { message: `expected ${expected}, but the agent used ${formatCount(count)}` };
}
