import * as z from 'zod';
import { hints, onFirstUse } from '../../base/value-schemas.ts';
import type { JsonValue } from '../../types/json.ts';
import type { Service } from '../../types/service.ts';
import { whenSchema } from '../../wire/service/when.ts';

const NAME = /^[a-z][\w-]*$/i;
const HEADER = /^[\w-]+$/;

function text(pattern: RegExp, expected: string): z.ZodString {
  return z.string().regex(pattern).register(hints, { expected });
}

function serviceSchema() {
  const standIn = z.strictObject({
    when: whenSchema().describe('The calls that it answers.'),
    status: z.int().min(200).max(599).optional().describe('The status; 200.'),
    headers: z
      .record(z.string(), text(/^[ -~]*$/, 'one line of ASCII text'))
      .refine((headers) => Object.keys(headers).every((name) => HEADER.test(name)), {
        error: "a header's name may hold only letters, digits, - and _",
      })
      .optional()
      .describe('Headers of the answer.'),
    body: z.unknown().optional().describe('Text, or any other value as JSON.'),
  });
  return z.strictObject({
    url: text(
      /^(https?:\/\/|\$\{\w+\})[^\s?#]*$/i,
      'an http:// or https:// URL with no query',
    ).describe('Where the real service is. ${VAR} is expanded.'),
    env: text(/^[a-z_]\w*$/i, "a variable's name, such as ORDERS_URL")
      .optional()
      .describe('The variable in which the agent finds the service.'),
    live: z
      .enum(['all', 'reads', 'none'])
      .optional()
      .describe('What may reach the real service; all.'),
    disposable: z.boolean().optional().describe('Whether recorded writes may be sent again.'),
    answers: z.array(standIn).optional().describe('Stand-ins, tried before anything else.'),
    reads: z.array(whenSchema()).optional().describe('Calls that change nothing: POST /search.'),
    headers: z
      .array(text(HEADER, "a header's name"))
      .optional()
      .describe('Request headers that tell calls apart.'),
  });
}

export const servicesSchema = onFirstUse(() =>
  z.record(z.string(), serviceSchema()).superRefine((services, context) => {
    const taken = new Map<string, string>();
    for (const [name, service] of Object.entries(services)) {
      const refuse = (message: string, ...path: string[]): void =>
        context.addIssue({ code: 'custom', message, path: [name, ...path] });
      if (!NAME.test(name))
        refuse('a name starts with a letter, and holds letters, digits, - and _');
      for (const key of ['url', 'env'] as const) {
        const other = service[key] && taken.get(service[key]);
        if (other) refuse(`the service ${other} has the same. Give each its own`, key);
        if (service[key]) taken.set(service[key], name);
      }
    }
  }),
);

export function toServices(given: z.output<typeof servicesSchema> = {}): Service[] {
  return Object.entries(given).map(([name, service]) => ({
    name,
    url: service.url,
    env: service.env ?? null,
    live: service.live ?? 'all',
    disposable: service.disposable ?? false,
    answers: (service.answers ?? []).map(({ when, status = 200, headers = {}, body }) => ({
      when,
      status,
      headers,
      body: body as JsonValue | undefined,
    })),
    reads: service.reads ?? [],
    headers: (service.headers ?? []).map((header) => header.toLowerCase()),
  }));
}
