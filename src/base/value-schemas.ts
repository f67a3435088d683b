import * as z from 'zod';
import type { Pattern } from '../types/contract.ts';
import { parseDuration } from './duration.ts';
import { messageOf } from './errors.ts';
import { WRITTEN_PATTERN } from './operators.ts';

interface Hints {
  /** Completes "expected …" in an error. */
  expected?: string;
  /** A bare `null` is the word here. */
  nullIsText?: true;
  /** Keys that begin with `x-` are passed over. */
  freeKeys?: true;
  /** A `{{column}}` may stand in for the value. */
  fillable?: true;
  /** The way out for a key that is known, but belongs somewhere else. */
  misplaced?: (key: string) => string | undefined;
}

/** What a schema cannot say by itself, for reading a spec, for its errors and for editors. */
export const hints = z.registry<Hints>();

/** Building a schema takes part of the start-up, and a run needs few of them. */
export function onFirstUse<Schema extends z.ZodType>(build: () => Schema): z.ZodLazy<Schema> {
  let schema: Schema | undefined;
  return z.lazy(() => (schema ??= build()));
}

/** Says what is expected, for errors. In a contract, a `{{column}}` may stand in for the value. */
export function expecting<S extends z.ZodType>(expected: string, schema: S): S {
  hints.add(schema, { expected, fillable: true });
  return schema;
}

/** Text that may be empty. */
export const message = z.string().register(hints, { expected: 'text', nullIsText: true });

export function words(expected: string): z.ZodString {
  return z.string().regex(/\S/).register(hints, { expected, nullIsText: true });
}

export const toolName = words("a tool's name");

export const flag = expecting('true or false', z.boolean());

export const settings = z.record(z.string(), z.unknown());

export function duration(example: string, longest: string): z.ZodType<number, string> {
  const ms = (text: string): number => parseDuration(text) ?? 0;
  const text = z
    .string()
    .refine((written) => ms(written) > 0 && ms(written) <= ms(longest))
    .meta({ pattern: String.raw`^\d+(\.\d+)? ?(ms|s|m|h|d)$` });
  const expected = `a duration with its unit (ms, s, m, h or d), such as ${example}, above 0 and up to ${longest}`;
  return expecting(expected, text).transform(ms);
}

export const pattern = expecting(
  'a regular expression between slashes, such as /order \\d+/i',
  z.string().regex(WRITTEN_PATTERN),
).transform((text, context): Pattern => {
  const [, source = '', flags = ''] = WRITTEN_PATTERN.exec(text) ?? [];
  checkRegExp(source, flags, "Use JavaScript's syntax, with flags after the last slash", context);
  return { source, flags };
});

export function checkRegExp(
  source: string,
  flags: string,
  advice: string,
  context: z.RefinementCtx,
): void {
  try {
    new RegExp(source, flags);
  } catch (cause) {
    context.addIssue(`${messageOf(cause)}. ${advice}`);
  }
}
