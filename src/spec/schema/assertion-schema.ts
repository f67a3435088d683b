import * as z from 'zod';
import type { Rule } from '../../types/contract.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { outputSchema } from './output-schema.ts';
import { hints } from './schema-shape.ts';
import { duration, expecting, flag, pattern, settings, words } from './value-schemas.ts';

const toolName = words("a tool's name");
const keyword = words('a keyword');
const keywords = z
  .union([keyword, z.array(keyword).min(1)])
  .register(hints, { expected: 'a keyword or a list of keywords' })
  // A block of text, after `|` or `>`, ends in a line break that nobody means to look for.
  .transform((given) => (Array.isArray(given) ? given : [given]).map(withoutLastLineBreak));

function withoutLastLineBreak(text: string): string {
  return text.endsWith('\n') ? text.slice(0, -1) : text;
}

const args = expecting('a mapping of arguments, such as {city: Paris}', settings.clone())
  .optional()
  .describe('Arguments that the call must hold, at any depth and with the same types.');

const callCount = expecting('a whole number, such as 1', z.int().min(0));
const times = z
  .union([
    callCount,
    z.strictObject({
      min: callCount.optional().describe('The fewest calls; 1 if left out. Set 0 to allow none.'),
      max: callCount.optional().describe('The most calls; any number if left out.'),
    }),
  ])
  .register(hints, { expected: 'a whole number, or {min, max}' });

const mustCallTool = z
  .union([
    toolName,
    z.strictObject({
      name: toolName.describe("The tool's name."),
      args,
      times: times.optional().describe('How many calls must match: a number, or {min, max}.'),
    }),
  ])
  .register(hints, { expected: "a tool's name, or {name, args, times}" })
  .transform((given, context): Rule => {
    const call = typeof given === 'string' ? { name: given } : given;
    const range =
      typeof call.times === 'number' ? { min: call.times, max: call.times } : call.times;
    const max = range?.max ?? null;
    // Were `min` 0 when left out, an agent that never calls the tool would pass unnoticed.
    const min = range?.min ?? (max === 0 ? 0 : 1);
    if (max !== null && min > max) {
      context.addIssue(`times has min ${min} and max ${max}, so it could never pass. Swap them`);
    }
    return { kind: 'must_call_tool', name: call.name, args: call.args as JsonValue, min, max };
  });

const mustNotCallTool = z
  .union([toolName, z.strictObject({ name: toolName.describe("The tool's name."), args })])
  .register(hints, { expected: "a tool's name, or {name, args}" })
  .transform((given): Rule => {
    const call = typeof given === 'string' ? { name: given } : given;
    return { kind: 'must_not_call_tool', name: call.name, args: call.args as JsonValue };
  });

/** Each key gives its rule. */
const rules = {
  must_call_tool: mustCallTool.describe('The tool was called: a name, or {name, args, times}.'),
  must_not_call_tool: mustNotCallTool.describe('The tool was not called: a name, or {name, args}.'),
  must_call_in_order: expecting(
    'a list of tools, such as [look_up, refund]',
    z.array(toolName).min(1),
  )
    .transform((names): Rule => ({ kind: 'must_call_in_order', names }))
    .describe('These tools were called in this order; others may come between.'),
  must_only_call: expecting('a list of tools, such as [search], or [] for none', z.array(toolName))
    .transform((names): Rule => ({ kind: 'must_only_call', names }))
    .describe('No other tool was called.'),
  must_contain_any: keywords
    .transform((list): Rule => ({ kind: 'must_contain_any', keywords: list }))
    .describe('The final output holds at least one of these, in any letter case.'),
  must_contain_all: keywords
    .transform((list): Rule => ({ kind: 'must_contain_all', keywords: list }))
    .describe('The final output holds all of these, in any letter case.'),
  must_not_contain: keywords
    .transform((list): Rule => ({ kind: 'must_not_contain', keywords: list }))
    .describe('The final output holds none of these, in any letter case.'),
  must_match: pattern
    .transform((given): Rule => ({ kind: 'must_match', pattern: given }))
    .describe('The final output matches this /regular expression/flags.'),
  must_match_schema: z
    .union([outputSchema, expecting('true for any JSON', z.literal(true))])
    .transform((schema): Rule => ({
      kind: 'must_match_schema',
      schema: schema as JsonObject | true,
    }))
    .describe('The final output is JSON, fenced or not, and fits this JSON Schema.'),
  must_not_error: flag
    .transform((enforced): Rule => ({ kind: 'must_not_error', enforced }))
    .describe('A trial with an error fails by itself; false lets it pass.'),
  completes_within: duration('30s', '24h')
    .transform((ms): Rule => ({ kind: 'completes_within', ms }))
    .describe('The trial took no longer than this, such as 30s.'),
  token_budget: expecting('a whole number of tokens, such as 5000', z.int().min(0))
    .transform((tokens): Rule => ({ kind: 'token_budget', tokens }))
    .describe('The most input and output tokens, cached and reasoning ones included.'),
  max_steps: expecting('a whole number of model calls, such as 6', z.int().min(0))
    .transform((steps): Rule => ({ kind: 'max_steps', steps }))
    .describe('The most model calls.'),
  must_satisfy: words('a sentence for the judge')
    .transform((sentence): Rule => ({ kind: 'must_satisfy', sentence }))
    .describe('The judge says that the run meets this sentence.'),
  custom: words('the path of a module, such as ./check.ts')
    .transform((module): Rule => ({ kind: 'custom', module }))
    .describe('A module whose default export, given the trace, returns true or {pass, message}.'),
} satisfies Record<Rule['kind'], z.ZodType<Rule>>;

export function isAssertionKey(key: string): boolean {
  return Object.hasOwn(rules, key);
}

export const assertionSchema = z
  .strictObject(rules)
  .partial()
  .meta({ minProperties: 1 })
  .register(hints, {
    expected: 'a key and a value, such as `must_call_tool: search`',
    misplaced: (key) =>
      key === 'args' || key === 'times'
        ? `It goes inside the assertion, as in must_call_tool: {name: search, ${key}: …}.`
        : undefined,
  });

export const assertionList = z.array(assertionSchema).register(hints, {
  expected: 'a list, with a "-" before each assertion',
});
