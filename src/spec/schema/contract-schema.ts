import * as z from 'zod';
import { formatCount } from '../../base/format.ts';
import {
  duration,
  expecting,
  flag,
  hints,
  message,
  settings,
  words,
} from '../../base/value-schemas.ts';
import { ASSERTIONS } from '../../checks/registry.ts';
import { injectionList } from '../../inject/schema.ts';
import { isSafeId } from '../contract-id.ts';
import { MAX_TRIALS, MAX_TURNS } from '../limits.ts';

const TRIALS = `a whole number from 1 to ${formatCount(MAX_TRIALS)}`;
const trials = z.int().min(1).max(MAX_TRIALS);

function misplaced(key: string): string | undefined {
  return Object.hasOwn(ASSERTIONS, key)
    ? `List it under \`assertions\`, as "- ${key}: …".`
    : undefined;
}

export const assertionSchema = z
  .strictObject(
    Object.fromEntries(Object.entries(ASSERTIONS).map(([key, { schema }]) => [key, schema])),
  )
  .partial()
  .meta({ minProperties: 1 })
  .register(hints, {
    expected: 'a key and a value, such as `must_call_tool: search`',
    misplaced: (key) =>
      ['args', 'result', 'times'].includes(key)
        ? `It goes inside the assertion, as in must_call_tool: {name: search, ${key}: …}.`
        : undefined,
  });

export const assertionList = z.array(assertionSchema).register(hints, {
  expected: 'a list, with a "-" before each assertion',
});

export const turnSchema = z
  .strictObject({
    input: message.describe("The user's message in this turn."),
    assertions: assertionList.optional().describe('What must hold for this turn alone.'),
  })
  .register(hints, { expected: 'a mapping, such as `input: Hello`', misplaced });

export const turnList = z.array(turnSchema).min(1);

const earlierMessage = z
  .strictObject({
    role: expecting(
      "user or assistant. A system prompt goes in agentConfig, and what a tool gave back in the assistant's words",
      z.enum(['user', 'assistant']),
    ).describe('Who said it.'),
    content: words('the text of the message').describe('What was said.'),
  })
  .register(hints, { expected: 'a mapping, such as {role: user, content: Hello}' });

const userSchema = z
  .strictObject({
    goal: words('what the user wants, in a few sentences').describe(
      'What the user wants and knows, and how it behaves.',
    ),
    maxTurns: expecting(
      `a whole number from 1 to ${formatCount(MAX_TURNS)}, such as 10`,
      z.int().min(1).max(MAX_TURNS),
    )
      .optional()
      .describe('The most turns, written ones included; 10.'),
  })
  .register(hints, { expected: 'a mapping, such as {goal: Cancel booking ZFA04Y}' });

export const casesSchema = z
  .union([z.string().regex(/\S/), z.array(settings).min(1)])
  .register(hints, { expected: 'a list of rows, or the path of a CSV, JSON or JSONL file' });

const shared = {
  messages: expecting('a list of {role, content}', z.array(earlierMessage))
    .optional()
    .describe('The conversation so far, which the agent gets as its history.'),
  input: message.optional().describe("The user's message."),
  turns: turnList.optional().describe('Instead of input: one conversation, turn by turn.'),
  user: userSchema.optional().describe('A simulated user, who goes on after any input or turns.'),
  assertions: assertionList.optional().describe('All must hold for a trial to pass.'),
  always: assertionList
    .optional()
    .describe('Assertions that fail the contract if any one trial breaks them.'),
  sample: expecting(`${TRIALS}, such as 5`, trials.clone())
    .optional()
    .describe('The most trials, recheck aside: 5, or with confidence at least 50.'),
  passRate: expecting('a number from 0 to 1, such as 0.8', z.number().min(0).max(1))
    .optional()
    .describe('The share of trials that must pass; 0.8.'),
  recheck: expecting(`${TRIALS}, or false`, z.union([trials, z.literal(false)]))
    .optional()
    .describe(
      'The most trials for a contract that falls short at sample: 20 unless sample is set.',
    ),
  adaptive: flag.optional().describe('Sampling may stop early; true.'),
  confidence: expecting(
    'a number from 0.5 to below 1, such as 0.95, or false',
    z.union([z.number().min(0.5).lt(1), z.literal(false)]),
  )
    .optional()
    .describe('Turns on the confidence gate, such as 0.95.'),
  gate: z
    .enum(['threshold', 'baseline'])
    .optional()
    .describe(
      'threshold asks whether passRate is met, and baseline whether it got worse; threshold.',
    ),
  history: expecting('a whole number from 3 to 1,000, such as 10', z.int().min(3).max(1000))
    .optional()
    .describe('With gate: baseline, the trials that the first update gathers; 10.'),
  timeout: duration('5m', '24h').optional().describe('A trial is ended after this; 5m.'),
  cases: casesSchema
    .optional()
    .describe('Rows, inline or in a file: one contract a row, with each {{column}} filled in.'),
  inject: injectionList
    .optional()
    .describe('Trouble that every trial meets: in a tool, a service or the model.'),
  beforeEach: words('a shell line')
    .optional()
    .describe("Runs before each trial, after the suite's."),
  afterEach: words('a shell line')
    .optional()
    .describe("Runs after each trial, before the suite's."),
  tags: z
    .array(words('a tag'))
    .register(hints, { expected: 'a list, such as [smoke, refunds]' })
    .optional()
    .describe('For --tag to choose by. They add to those of defaults.'),
  skip: flag.optional().describe('The contract is not run.'),
  quarantine: flag.optional().describe('The contract is run and shown, but never fails the run.'),
  agentConfig: settings.optional().describe("Laid over the suite's agentConfig, key by key."),
};

export const defaultsSchema = z.strictObject(shared).register(hints, {
  misplaced: (key) =>
    key === 'name' || key === 'id' ? 'Each contract needs its own.' : misplaced(key),
});

export const contractSchema = z
  .strictObject({
    name: words('a name for the contract').describe('Unique in the suite, in any script.'),
    id: z
      .string()
      .refine(isSafeId)
      .register(hints, {
        expected:
          'a short name that is safe for a file: letters, digits, "-", "_" and ".", such as refund-flow',
      })
      .optional()
      .describe("Names the contract's stored files, so that a rename keeps them."),
    ...shared,
  })
  .register(hints, { expected: 'a mapping with name, input and assertions', misplaced });

export type ContractFields = z.output<typeof contractSchema>;
