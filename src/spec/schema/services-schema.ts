import * as z from 'zod';
import { hints, onFirstUse } from '../../base/value-schemas.ts';
import type { JsonValue } from '../../types/json.ts';
import type { Service } from '../../types/service.ts';
import { whenSchema, whyNeverFits } from '../../wire/service/when.ts';

const NAME = /^[a-z][\w-]*$/i;
const HEADER = /^[\w-]+$/;

function text(pattern: RegExp, expected: string): z.ZodString {
  return z.string().regex(pattern).register(hints, { expected });
}

function serviceSchema() {
  const url = text(
    /^(https?:\/\/|\$\{\w+\})[^\s?#]*$/i,
    'an http:// or https:// URL with no query',
  );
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
    url: url.optional().describe('Where the real service is. ${VAR} is expanded.'),
    mcp: z
      .union([url, z.array(z.union([z.string(), z.number()])).min(1)])
      .register(hints, { expected: 'a command as a list, such as [python, server.py], or a URL' })
      .optional()
      .describe('An MCP server: the command of a stdio one, or the URL of a Streamable HTTP one.'),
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
      const refuse = (message: string, ...path: (string | number)[]): void =>
        context.addIssue({ code: 'custom', message, path: [name, ...path] });
      if (!NAME.test(name))
        refuse('a name starts with a letter, and holds letters, digits, - and _');
      const isMcp = service.mcp !== undefined;
      if (isMcp === (service.url !== undefined)) refuse('give either `url` or `mcp`');
      const patterns = { answers: service.answers?.map(({ when }) => when), reads: service.reads };
      for (const [key, list = []] of Object.entries(patterns)) {
        for (const [at, when] of list.entries()) {
          const problem = whyNeverFits(when, isMcp);
          if (problem) refuse(problem, key, at);
        }
      }
      for (const key of ['url', 'mcp', 'env'] as const) {
        const value = service[key];
        if (typeof value !== 'string') continue;
        const other = taken.get(value);
        if (other) refuse(`the service ${other} has the same. Give each its own`, key);
        taken.set(value, name);
      }
    }
  }),
);

export function toServices(given: z.output<typeof servicesSchema> = {}): Service[] {
  return Object.entries(given).map(([name, service]) => ({
    name,
    url: service.url ?? [service.mcp].flat().join(' '),
    mcp: service.mcp !== undefined,
    command: Array.isArray(service.mcp) ? service.mcp.map(String) : null,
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
