import * as z from 'zod';
import { expecting, hints, onFirstUse, toolName } from '../base/value-schemas.ts';
import type { Breakage } from '../types/injection.ts';
import type { JsonValue } from '../types/json.ts';

/** For each thing that can be broken, the keys that may go with it, `times` aside. */
const KEYS = { tool: ['result', 'error'], model: [] };

const value = (description: string) =>
  z.unknown().optional().describe(description) as z.ZodOptional<z.ZodType<JsonValue>>;

function fields() {
  const status = (least: number) =>
    expecting(`an HTTP status from ${least} to 599, such as 503`, z.int().min(least).max(599));
  return z.strictObject({
    tool: toolName.optional().describe('The tool whose result the model does not get.'),
    result: value('What the model gets in its place.'),
    error: value('The error that the call gives.'),
    model: z
      .strictObject({
        status: status(400).describe('The status.'),
        body: value("The body; by default, an error in the API's own shape."),
      })
      .register(hints, { expected: 'a mapping, such as {status: 429}' })
      .optional()
      .describe("The failure that the model's API answers with."),
    times: expecting('a whole number from 1, such as 1', z.int().min(1))
      .optional()
      .describe('Only the first calls that fit; all if left out.'),
  });
}

type Written = z.output<ReturnType<typeof fields>>;

export const injectionSchema = onFirstUse(() =>
  fields()
    .superRefine((written, context) => {
      const problem = problemOf(written);
      if (problem) context.addIssue(problem);
    })
    .register(hints, { expected: 'a mapping, such as {tool: search, error: timed out}' }),
);

export const injectionList = z.array(injectionSchema).register(hints, {
  expected: 'a list, with a "-" before each injection',
});

function problemOf(written: Written): string | undefined {
  const given = Object.keys(written).filter((key) => key !== 'times');
  const [target, second] = Object.entries<string[]>(KEYS).filter(([key]) => given.includes(key));
  if (!target || second) return `name exactly one of ${Object.keys(KEYS).join(', ')}`;
  const [kind, allowed] = target;
  const others = given.filter((key) => key !== kind);
  const stray = others.find((key) => !allowed.includes(key));
  if (stray) {
    const form = kind === 'model' ? 'a mapping, as in {model: {status: 429}}' : allowed.join(', ');
    return `${stray} does not go beside ${kind}, which takes ${form}`;
  }
  if (kind === 'tool' && others.length !== 1) return 'give the tool either a result or an error';
  if ('error' in written && !written.error)
    return 'error is empty. Say what went wrong, as in error: timed out';
  return undefined;
}

export function toBreakage({ tool = '', result = null, error, model, times }: Written): Breakage {
  if (model) return { kind: 'model', ...model, times };
  return { kind: 'tool', tool, outcome: error === undefined ? { result } : { error }, times };
}
