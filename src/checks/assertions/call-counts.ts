import * as z from 'zod';
import { sum } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import { checkConditions, misspeltOperator } from '../../base/operators.ts';
import type { Mismatch } from '../../base/subset.ts';
import { expecting, hints, settings, toolName } from '../../base/value-schemas.ts';
import type { Trace, TraceToolCall } from '../../types/trace.ts';
import {
  callsNotSeen,
  defineAssertion,
  noteOnResult,
  type Violation,
  notSupplied,
} from '../assertion.ts';
import { argMismatches, type WantedCall } from '../match-args.ts';
import { resultMismatches } from '../match-result.ts';
import { describeCalls, quote } from '../quote.ts';

export interface Range {
  min: number;
  max: number | null;
}

type CountRule = WantedCall & Range;

interface Candidate {
  call: number;
  /** Null when the call's arguments cannot be read, or its result was not seen. */
  mismatches: Mismatch[] | null;
}

const MISMATCHES_SHOWN = 3;

const args = expecting('a mapping of arguments, such as {city: Paris}', settings)
  .optional()
  .describe('Arguments that the call must hold, at any depth and with the same types.');

const result = z
  .unknown()
  .superRefine(checkConditions)
  .optional()
  .describe('What the tool must have given back. A mapping is a subset of it.');

const callCount = expecting('a whole number, such as 1', z.int().min(0));
export const times = z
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
        result,
        times: times.optional().describe('How many calls must match: a number, or {min, max}.'),
      }),
    ])
    .register(hints, { expected: "a tool's name, or {name, args, result, times}" })
    .transform((given, context): CountRule => {
      const { name, args, result, times } = typeof given === 'string' ? { name: given } : given;
      const { min, max } = rangeOf(times, context);
      return { name, args, min, max, ...(result !== undefined && { result }) } as CountRule;
    })
    .describe('The tool was called: a name, or {name, args, result, times}.'),
  spell: (rule) => spellCall(rule, spellTimes(rule)),
  check: checkCallCount,
  lint: (rule) => lintRange(rule) || misspeltOperator([rule.args ?? null, rule.result ?? null]),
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
  lint: ({ args }) => misspeltOperator(args),
  limitedCall: (rule) => rule,
  tools: ({ name }) => [name],
});

export function rangeOf(
  given: z.output<typeof times> | undefined,
  context: z.RefinementCtx,
): Range {
  const range = typeof given === 'number' ? { min: given, max: given } : given;
  const max = range?.max ?? null;
  // Were `min` 0 when left out, an agent that never makes the call would pass unnoticed.
  const min = range?.min ?? (max === 0 ? 0 : 1);
  if (max !== null && min > max) {
    context.addIssue(`times has min ${min} and max ${max}, so it could never pass. Swap them`);
  }
  return { min, max };
}

export function lintRange({ min, max }: Range): string | false {
  return (
    min === 0 && max === null && 'times has min 0 and no max, so it could never fail. Add a max.'
  );
}

function spellCall({ name, args, result }: WantedCall, times = ''): string {
  const details =
    (args === undefined ? '' : `, args: ${quote(args)}`) +
    (result === undefined ? '' : `, result: ${quote(result)}`) +
    times;
  return details === '' ? name : `{name: ${name}${details}}`;
}

export function spellTimes({ min, max }: Range): string {
  if (max === null) return min === 1 ? '' : `, times: {min: ${min}}`;
  return `, times: ${min === max ? min : `{min: ${min}, max: ${max}}`}`;
}

function checkCallCount(rule: CountRule, trace: Trace): Violation | null {
  const { min, max } = rule;
  const expected = (): string =>
    `${describeCount(min, max)} to ${rule.name}${rule.args === undefined ? '' : ` with ${quote(rule.args)}`}${rule.result === undefined ? '' : ` that gave ${quote(rule.result)}`}`;
  const { toolsCalled, toolCalls } = trace;
  if (toolsCalled === null) return callsNotSeen(expected(), trace);

  const candidates = toolsCalled.flatMap((name, call): Candidate[] =>
    name === rule.name ? [{ call, mismatches: mismatchesOf(rule, toolCalls?.[call]) }] : [],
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
    const which = matches.length > 1 ? 'the first with' : 'with';
    const shown = max > 0 || args === undefined ? '' : `, ${which} ${quote(args)}`;
    return found(
      `the agent made ${plural(matches.length, 'such call')}${shown}${noteOnResult(trace, surplus?.call)}`,
      surplus,
    );
  }
  // A call that cannot be read may be the one too many.
  const mayExceed = max !== null && matches.length + unread.length > max;
  if (matches.length >= min && !mayExceed) return null;

  const [firstUnread] = unread;
  if (firstUnread) {
    const args = toolCalls?.[firstUnread.call]?.args;
    if (argMismatches(rule, args) !== null) {
      return trace.unanswered?.[firstUnread.call]
        ? found(`what it gave is unknown${noteOnResult(trace, firstUnread.call)}`, firstUnread)
        : { ...notSupplied(expected(), 'tool results'), call: firstUnread.call };
    }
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

function mismatchesOf(rule: WantedCall, call: TraceToolCall | undefined): Mismatch[] | null {
  const ofArgs = argMismatches(rule, call?.args);
  if (rule.result === undefined || ofArgs?.length !== 0) return ofArgs;
  if (call?.result === undefined) return null;
  return resultMismatches(rule.result, call.result, rule.cells).map((mismatch) => ({
    ...mismatch,
    path: mismatch.path === '' ? 'the result' : `the result's ${mismatch.path}`,
  }));
}

export function describeCount(min: number, max: number | null): string {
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
  return Math.max(1, sum(Object.values(value), countValues));
}

export function describeMismatches(candidate: Pick<Candidate, 'mismatches'>): string {
  const mismatches = candidate.mismatches ?? [];
  const shown = mismatches
    .slice(0, MISMATCHES_SHOWN)
    .map(
      ({ path, expected, actual }) =>
        `${path || 'args'} was ${quote(actual)}, not ${quote(expected)}`,
    );
  const more = mismatches.length - shown.length;
  return [...shown, ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
}
