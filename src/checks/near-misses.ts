// A ban that held by its letter, on something that it was surely meant to catch.
import { InfrastructureError } from '../base/errors.ts';
import { isCondition, meets } from '../base/operators.ts';
import { searchInTime, withRegExpTimeLimit } from '../base/timed-regexp.ts';
import type { JsonValue } from '../types/json.ts';
import type { Trace, TrialTrace } from '../types/trace.ts';
import { argMismatches, type WantedCall } from './match-args.ts';
import { quote } from './quote.ts';
import { definitionOf, describeRule, type KnownRule, type ScopedAssertion } from './registry.ts';
import { asRead, foldText } from './text/find-keyword.ts';

/** A warning, if the assertion is such a ban. */
export function nearMiss(assertion: ScopedAssertion, trial: TrialTrace): string | undefined {
  try {
    return findNearMiss(assertion, trial);
  } catch (error) {
    // What cannot be compared, such as a slow pattern, is for the check itself to report.
    if (error instanceof InfrastructureError) return undefined;
    throw error;
  }
}

function findNearMiss(
  { rule, turn, always }: ScopedAssertion,
  { turns, whole, ending }: TrialTrace,
): string | undefined {
  const trace = turn === null ? whole : turns[turn]?.trace;
  const definition = definitionOf(rule);
  const call = definition.limitedCall?.(rule);
  if (!trace || definition.needs || !(call || definition.bansText)) return undefined;
  if (call) return inArgs(rule, call, trace);

  const breaks = (one: Trace): boolean => definition.check(rule, one) !== null;
  if (breaks(trace)) return undefined;
  const earlier = always && !ending ? turns.slice(0, -1).findIndex((one) => breaks(one.trace)) : -1;
  if (earlier !== -1) {
    return `${describeRule(rule)} reads only the last answer, and turn ${earlier + 1} broke it. To ban it there too, list it under each turn.`;
  }
  if (rule.kind !== 'must_not_match') return undefined;
  const pattern = new RegExp(rule.pattern.source, rule.pattern.flags);
  const read = asRead(trace.output);
  if (searchInTime(describeRule(rule), pattern, read) === -1) return undefined;
  const found = withRegExpTimeLimit(describeRule(rule), () => read.match(pattern));
  // Taking out markup and line breaks may itself bring about what is banned, such as a long line.
  return found && /\p{L}/u.test(found[0]) && !/[$^]|\(\?<?!/.test(rule.pattern.source)
    ? `${describeRule(rule)} held only because of markup, a line break or typography in the answer. A pattern sees those; must_not_contain sees through them.`
    : undefined;
}

function inArgs(rule: KnownRule, wanted: WantedCall, { toolCalls }: Trace): string | undefined {
  for (const { name, args } of toolCalls ?? []) {
    const mismatches = (name === wanted.name && argMismatches(wanted, args)) || [];
    const [first] = mismatches;
    if (first && mismatches.every(({ expected, actual }) => isAlike(expected, actual))) {
      return `${rule.kind} let a call to ${name} through only because ${first.path} was written another way than ${quote(first.expected)}. Write it as the agent does, or use $oneOf or $match.`;
    }
  }
  return undefined;
}

/** The same but for type, letter case, outer spaces, or the way a number is written. */
function isAlike(expected: JsonValue, actual: unknown): boolean {
  const given = loosely(actual);
  if (given === undefined) return false;
  if (!isCondition(expected)) return loosely(expected) === given;
  return meets(expected, given.replace(/[$€£¥%,\s]/g, ''), (choice) => isAlike(choice, actual));
}

function loosely(value: unknown): string | undefined {
  if (!['string', 'number', 'boolean'].includes(typeof value)) return undefined;
  const text = foldText(String(value)).trim();
  // As text, since a long id does not survive being made a number.
  return /^\d+(?:\.\d+)?$/.test(text) ? text.replace(/^0+(?=\d)|\.0+$|(?<=\.\d*)0+$/g, '') : text;
}
