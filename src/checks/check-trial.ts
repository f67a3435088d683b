import { InputError, messageOf, type Problem } from '../base/errors.ts';
import type { Contract } from '../types/contract.ts';
import type { Failure } from '../types/report.ts';
import type { TrialTrace } from '../types/trace.ts';
import type { CheckContext, Violation } from './assertion.ts';
import { emptyAnswerViolation } from './empty-answer.ts';
import { asRead, brokenInAnyAnswer } from './every-answer.ts';
import {
  assertionKey,
  definitionOf,
  describeRule,
  errorRules,
  listAssertions,
  NO_ERROR,
  type ScopedAssertion,
} from './registry.ts';
import { unfiredFailures } from './unfired.ts';

/** The assertions that a trial breaks; none when it passes. */
export async function checkTrial(
  contract: Contract,
  trial: TrialTrace,
  context: CheckContext,
): Promise<Failure[]> {
  const assertions = listAssertions(contract);
  const onError = errorRules(assertions, Math.max(0, trial.turns.length - 1));
  const hasError = trial.whole.error !== null;
  if (hasError && onError.length === 0) {
    const { file, line } = contract;
    assertions.unshift({ rule: NO_ERROR, file, line, turn: null, always: false });
  }
  const crashed = hasError && (onError.length === 0 || onError.includes(true));

  const failures: Failure[] = [];
  for (const assertion of assertions) {
    const { rule, file, line, turn, always } = assertion;
    const definition = definitionOf(rule);
    if (crashed && !always && definition.skippedAfterCrash) continue;
    const trace = turn === null ? trial.whole : trial.turns[turn]?.trace;
    const inAnswer = turn === null ? brokenInAnyAnswer(rule, trial) : undefined;
    const found = trace
      ? (inAnswer ?? (await definition.check(rule, trace, { ...context, contract, trial, turn })))
      : { message: 'expected this turn to run, but the conversation ended before it' };
    const read = turn === null ? asRead(rule, trial) : trace;
    const broken = read && context.review ? context.review(assertion, read, found) : found;
    const violation = broken ?? (read && emptyAnswerViolation(rule, read, assertions));
    if (!violation) continue;
    failures.push({
      assertion: describeRule(rule),
      file,
      line,
      message: violation.message,
      // An empty answer fails its trial, but has not said what must never be said.
      always: always && broken !== null,
      ...locate(assertion, violation, trial),
      ...(inAnswer && { turn: inAnswer.turn }),
      ...(contract.gate.history !== undefined && { key: assertionKey(assertion) }),
    });
  }
  return [...failures, ...unfiredFailures(contract, trial)];
}

/**
 * Loads what the contracts' checks need, so that a broken one is found before a trial is paid for.
 * Gives warnings.
 */
export async function prepareChecks(
  contracts: readonly Contract[],
  dir: string,
  programs?: CheckContext['programs'],
): Promise<string[]> {
  const problems = new Map<string, Problem>();
  const warnings = new Set<string>();
  for (const contract of contracts) {
    for (const { rule, file, line } of listAssertions(contract)) {
      try {
        const found = await definitionOf(rule).prepare?.(rule, { dir, programs, contract });
        for (const warning of found ?? []) warnings.add(`${file}:${line}: ${warning}`);
      } catch (cause) {
        const message = `${rule.kind}: ${messageOf(cause)}`;
        problems.set(`${file}:${line}:${message}`, { file, line, message });
      }
    }
  }
  if (problems.size > 0) throw new InputError([...problems.values()]);
  return [...warnings];
}

/** In a conversation, a failure of the whole trial is traced to its turn where it has one. */
function locate(
  { rule, turn }: ScopedAssertion,
  { call }: Violation,
  { turns }: TrialTrace,
): Pick<Failure, 'turn' | 'call'> {
  const asChecked = { turn, call: call ?? null };
  if (turn !== null || turns.length < 2) return asChecked;
  if (call === undefined) {
    return definitionOf(rule).readsLastTurn ? { turn: turns.length - 1, call: null } : asChecked;
  }
  let earlier = 0;
  for (const [index, { trace }] of turns.entries()) {
    const count = trace.toolsCalled?.length ?? 0;
    if (call < earlier + count) return { turn: index, call: call - earlier };
    earlier += count;
  }
  return asChecked;
}
