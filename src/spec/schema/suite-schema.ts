import * as z from 'zod';
import { BUILT_IN_ADAPTERS } from '../../agents/built-in.ts';
import { duration, hints, pattern, settings } from '../../base/value-schemas.ts';
import type { IgnoreRule } from '../../types/contract.ts';
import { MAX_CONCURRENCY } from '../limits.ts';
import { contractSchema, defaultsSchema } from './contract-schema.ts';
import { servicesSchema } from './services-schema.ts';

function text(expected: string): z.ZodString {
  return z.string().regex(/\S/).register(hints, { expected });
}

const BUILT_IN_AGENTS = [...BUILT_IN_ADAPTERS.keys()];

const agent = text(`${BUILT_IN_AGENTS.join(', ')}, a registered name or a module's path`).meta({
  examples: [...BUILT_IN_AGENTS, './agent.ts'],
});

const ignored = z
  .union([z.enum(['dates', 'uuids']), pattern])
  .register(hints, { expected: 'dates, uuids or a /regular expression/' });

const ignoreRule = z
  .union([
    ignored,
    z.strictObject({
      pattern: ignored.describe('dates, uuids or a /regular expression/.'),
      in: z.literal('system').optional().describe('Ignore it in the system prompt alone.'),
    }),
  ])
  .register(hints, { expected: 'dates, uuids, a /regular expression/ or {pattern, in: system}' })
  .transform((given): IgnoreRule =>
    typeof given === 'object' && 'pattern' in given
      ? { pattern: given.pattern, systemOnly: given.in === 'system' }
      : { pattern: given, systemOnly: false },
  );

const redactRule = z
  .union([z.enum(['emails', 'phones']), pattern])
  .register(hints, { expected: 'emails, phones or a /regular expression/' });

const cassettes = z.strictObject({
  match: z
    .enum(['strict', 'loose'])
    .optional()
    .describe('loose leaves out provider, model, system prompt and tool descriptions; strict.'),
  ignore: z.array(ignoreRule).optional().describe('Values that change from run to run.'),
  redact: z.array(redactRule).optional().describe('Values to keep out of files, besides secrets.'),
  maxAge: duration('30d', '3650d').optional().describe('Older recordings are made again.'),
  write: z
    .enum(['always', 'on-update'])
    .optional()
    .describe('on-update keeps new recordings out of git until --update; always.'),
});

const price = z.strictObject({
  input: z.number().min(0).describe('The price of a million input tokens.'),
  output: z.number().min(0).describe('The price of a million output tokens.'),
  cachedInput: z
    .number()
    .min(0)
    .optional()
    .describe("The price of a million input tokens read from the provider's cache."),
  cacheWrite: z
    .number()
    .min(0)
    .optional()
    .describe("The price of a million input tokens written to the provider's cache."),
});

const helperSchema = z.strictObject({
  agent: agent.describe('The adapter that plays this part.'),
  agentConfig: settings.optional().describe("That adapter's settings."),
});

export const contractList = z
  .array(contractSchema)
  .register(hints, { expected: 'a list, with a "-" before each contract' });

const contracts = contractList.optional().describe('What the agent must do.');
const glob = text('a glob, such as contracts/*.yaml');

export const suiteSchema = z
  .strictObject({
    agent: agent.describe('The agent under test: an adapter, or the path of a module.'),
    agentConfig: settings.optional().describe("The adapter's settings."),
    setup: text("a module's path")
      .optional()
      .describe('A module to load first; it may call registerAdapter.'),
    beforeEach: text('a shell line').optional().describe('A shell line run before every trial.'),
    afterEach: text('a shell line').optional().describe('A shell line run after every trial.'),
    concurrency: z.int().min(1).max(MAX_CONCURRENCY).optional().describe('Trials at once; 8.'),
    defaults: defaultsSchema
      .optional()
      .describe('Keys for every contract. Its assertions and always are added to their own.'),
    contracts,
    include: z
      .union([glob, z.array(glob).min(1)])
      .optional()
      .describe('Globs of further files that hold contracts.'),
    judge: helperSchema.optional().describe('The model behind must_satisfy.'),
    simulatedUser: helperSchema.optional().describe("The model that plays a contract's user."),
    cassettes: cassettes.optional().describe('How model calls are matched and stored.'),
    services: servicesSchema.optional().describe("What the agent's tools call, to be recorded."),
    network: z
      .enum(['open', 'recorded'])
      .optional()
      .describe('recorded refuses calls to hosts that are not declared; open.'),
    pricing: z.record(z.string(), price).optional().describe('Prices by model; none is built in.'),
    budget: z
      .strictObject({
        tokens: z.int().min(0).optional().describe('The most live tokens in one run.'),
        cost: z.number().min(0).optional().describe('The most live cost in one run, by pricing.'),
      })
      .optional()
      .describe('The most that one run may spend live.'),
  })
  .register(hints, {
    expected: 'a mapping with agent and contracts',
    freeKeys: true,
    misplaced: (key) =>
      Object.hasOwn(contractSchema.shape, key)
        ? 'It belongs in a contract, or under `defaults`.'
        : undefined,
  });

export const includedSchema = z.strictObject({ contracts: contractList }).register(hints, {
  expected: 'a mapping with contracts',
  freeKeys: true,
  misplaced: (key) =>
    key !== 'contracts' && Object.hasOwn(suiteSchema.shape, key)
      ? 'An included file holds only `contracts`; move this to the spec.'
      : undefined,
});
