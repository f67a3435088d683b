import * as z from 'zod';
import { duration, expecting, hints, onFirstUse, toolName, words } from '../base/value-schemas.ts';
import type { Breakage } from '../types/injection.ts';
import type { JsonValue } from '../types/json.ts';
import type { StandIn } from '../types/service.ts';
import { whenSchema } from '../wire/service/when.ts';

/** For each thing that can be broken, the keys that may go with it, `times` aside. */
const KEYS = {
  tool: ['result', 'error'],
  model: [],
  service: ['when', 'status', 'headers', 'body', 'error', 'delay', 'disconnect'],
};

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
    service: words("a service's name").optional().describe('The service whose calls are broken.'),
    when: whenSchema().optional().describe('Which of its calls; all if left out.'),
    status: status(200).optional().describe("The answer's status; 200, or with error, 500."),
    headers: z
      .record(
        z.string().regex(/^[\w-]+$/),
        expecting('one line of ASCII text', z.string().regex(/^[ -~]*$/)),
      )
      .register(hints, { expected: 'a mapping of headers, such as {Retry-After: 1}' })
      .optional()
      .describe("The answer's headers."),
    body: value("The answer's body: text, or any other value as JSON."),
    delay: duration('2s', '24h').optional().describe('How long the call is kept waiting.'),
    disconnect: expecting('true', z.literal(true))
      .optional()
      .describe('The connection is dropped.'),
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
  const has = (...keys: string[]): boolean => keys.some((key) => given.includes(key));
  if (kind === 'service' && !has('status', 'body', 'error', 'delay', 'disconnect')) {
    return 'say what happens to the call: status, body, error, delay or disconnect';
  }
  if (has('disconnect') && has('status', 'headers', 'body', 'error'))
    return 'a dropped connection has no answer. Take out disconnect, or the answer';
  if (has('body') && has('error')) return 'error is sent as the body. Keep one of the two';
  if ('error' in written && !written.error)
    return 'error is empty. Say what went wrong, as in error: timed out';
  return undefined;
}

export function toBreakage(written: Written): Breakage {
  const { tool, result = null, error, model, service = '', when, delay, times } = written;
  if (model) return { kind: 'model', ...model, times };
  if (tool)
    return { kind: 'tool', tool, outcome: error === undefined ? { result } : { error }, times };
  const answer = written.disconnect ? 'disconnect' : answerIn(written);
  return {
    kind: 'service',
    service,
    when: when ?? { method: null, path: '*' },
    delayMs: delay,
    answer,
    times,
  };
}

function answerIn({ status, headers, body, error }: Written): Omit<StandIn, 'when'> | undefined {
  if (error !== undefined)
    return { status: status ?? 500, headers: headers ?? {}, body: { error } };
  if (status === undefined && body === undefined && !headers) return undefined;
  return { status: status ?? 200, headers: headers ?? {}, body };
}
