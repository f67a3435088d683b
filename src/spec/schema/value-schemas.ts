import * as z from 'zod';
import { parseDuration } from '../../base/duration.ts';
import { messageOf } from '../../base/errors.ts';
import type { Pattern } from '../../types/contract.ts';
import { hints } from './schema-shape.ts';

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

const WRITTEN_PATTERN = /^\/([\s\S]+)\/([gimsuv]*)\s*$/;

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
