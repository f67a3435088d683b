import * as z from 'zod';
import { plural } from '../../base/format.ts';
import type { Mismatch } from '../../base/subset.ts';
import { expecting, hints, settings, toolName } from '../../base/value-schemas.ts';
import type { Trace } from '../../types/trace.ts';
import { callsNotSeen, defineAssertion, type Violation, notSupplied } from '../assertion.ts';
import { argMismatches, type WantedCall } from '../match-args.ts';
import { describeCalls, quote } from '../quote.ts';

type CountRule = WantedCall & { min: number; max: number | null };

interface Candidate {
  call: number;
  /** Null when the call's arguments cannot be read. */
  mismatches: Mismatch[] | null;
}

const MISMATCHES_SHOWN = 3;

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

const call = { name: toolName.describe("The tool's name."), args };

export const mustCallTool = defineAssertion({
  schema: z
    .union([
      toolName,
      z.strictObject({
        ...call,
        times: times.optional().describe('How many calls must match: a number, or {min, max}.'),
      }),
    ])
    .register(hints, { expected: "a tool's name, or {name, args, times}" })
    .transform((given, context): CountRule => {
      const { name, args, times } = typeof given === 'string' ? { name: given } : given;
      const range = typeof times === 'number' ? { min: times, max: times } : times;
      const max = range?.max ?? null;
      // Were `min` 0 when left out, an agent that never calls the tool would pass unnoticed.
      const min = range?.min ?? (max === 0 ? 0 : 1);
      if (max !== null && min > max) {
        context.addIssue(`times has min ${min} and max ${max}, so it could never pass. Swap them`);
      }
      return { name, args, min, max } as CountRule;
    })
    .describe('The tool was called: a name, or {name, args, times}.'),
  spell: (rule) => spellCall(rule, spellTimes(rule)),
  check: checkCallCount,
  lint: ({ min, max }) =>
    min === 0 && max === null && 'times has min 0 and no max, so it could never fail. Add a max.',
  limitedCall: (rule) => rule.min === 0 && rule,
  tools: ({ name }) => [name],
});

export const mustNotCallTool = defineAssertion({
  schema: z
    .union([toolName, z.strictObject(call)])
    .register(hints, { expected: "a tool's name, or {name, args}" })
    .transform((given) => {
      const { name, args } = typeof given === 'string' ? { name: given } : given;
      return { name, args } as WantedCall;
    })
    .describe('The tool was not called: a name, or {name, args}.'),
  spell: (rule) => spellCall(rule),
  check: (rule, trace) => checkCallCount({ ...rule, min: 0, max: 0 }, trace),
  limitedCall: (rule) => rule,
  tools: ({ name }) => [name],
});

function spellCall({ name, args }: WantedCall, times = ''): string {
  const details = (args === undefined ? '' : `, args: ${quote(args)}`) + times;
  return details === '' ? name : `{name: ${name}${details}}`;
}

function spellTimes({ min, max }: CountRule): string {
  if (max === null) return min === 1 ? '' : `, times: {min: ${min}}`;
  return `, times: ${min === max ? min : `{min: ${min}, max: ${max}}`}`;
}

function checkCallCount(rule: CountRule, trace: Trace): Violation | null {
  const { min, max } = rule;
  const expected = (): string =>
    `${describeCount(min, max)} to ${rule.name}${rule.args === undefined ? '' : ` with ${quote(rule.args)}`}`;
  const { toolsCalled, toolCalls } = trace;
  if (toolsCalled === null) return callsNotSeen(expected(), trace);

  const candidates = toolsCalled.flatMap((name, call): Candidate[] =>
    name === rule.name ? [{ call, mismatches: argMismatches(rule, toolCalls?.[call]?.args) }] : [],
  );
  const matches = candidates.filter(({ mismatches }) => mismatches?.length === 0);
  const unread = candidates.filter(({ mismatches }) => mismatches === null);
  const found = (what: string, at?: Candidate): Violation => ({
    message: `expected ${expected()}, but ${what}`,
    call: at?.call,
  });

  if (max !== null && matches.length > max) {
    const surplus = matches[max];
    const args = surplus && toolCalls?.[surplus.call]?.args;
    const shown = max > 0 || args === undefined ? '' : `, starting with ${quote(args)}`;
    return found(`the agent made ${plural(matches.length, 'such call')}${shown}`, surplus);
  }
  // A call that cannot be read may be the one too many.
  const mayExceed = max !== null && matches.length + unread.length > max;
  if (matches.length >= min && !mayExceed) return null;

  const [firstUnread] = unread;
  if (firstUnread) {
    const args = toolCalls?.[firstUnread.call]?.args;
    return args === undefined
      ? { ...notSupplied(expected(), 'tool arguments'), call: firstUnread.call }
      : found(`a call's arguments were not a JSON object: ${quote(args)}`, firstUnread);
  }
  if (candidates.length === 0) return found(describeCalls(toolsCalled));

  const made = matches.length === 0 ? 'none matched' : `the agent made only ${matches.length}`;
  const nearest = nearestMiss(candidates);
  return nearest
    ? found(`${made}. In the nearest call, ${describeMismatches(nearest)}`, nearest)
    : found(made);
}

function describeCount(min: number, max: number | null): string {
  if (max === 0) return 'no call';
  if (max === null) return min === 1 ? 'a call' : `at least ${plural(min, 'call')}`;
  if (min === max) return `exactly ${plural(max, 'call')}`;
  return min === 0 ? `at most ${plural(max, 'call')}` : `${min} to ${plural(max, 'call')}`;
}

/** The call with the fewest wrong values. A missing object counts for all that it should hold. */
function nearestMiss(candidates: readonly Candidate[]): Candidate | undefined {
  const distance = ({ mismatches }: Candidate): number =>
    countValues((mismatches ?? []).map(({ expected }) => expected));
  return candidates
    .filter(({ mismatches }) => mismatches?.length !== 0)
    .sort((a, b) => distance(a) - distance(b))[0];
}

function countValues(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Math.max(
    1,
    Object.values(value).reduce((sum: number, item) => sum + countValues(item), 0),
  );
}

function describeMismatches(candidate: Candidate): string {
  const mismatches = candidate.mismatches ?? [];
  const shown = mismatches
    .slice(0, MISMATCHES_SHOWN)
    .map(({ path, expected, actual }) => `${path} was ${quote(actual)}, not ${quote(expected)}`);
  const more = mismatches.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
}
