// A simulated user's turns cannot be given assertions one by one, so a ban on words reads them all.
import type { Rule } from '../types/contract.ts';
import type { Trace, TrialTrace } from '../types/trace.ts';
import type { Violation } from './assertion.ts';
import { definitionOf } from './registry.ts';

const readsEveryAnswer = (rule: Rule, { ending }: TrialTrace): boolean =>
  ending !== undefined && definitionOf(rule).bansText === true;

/** The first turn of a simulated conversation that breaks a ban on words. */
export function brokenInAnyAnswer(
  rule: Rule,
  trial: TrialTrace,
): (Violation & { turn: number }) | undefined {
  const definition = definitionOf(rule);
  if (!readsEveryAnswer(rule, trial) || definition.needs) return undefined;
  for (const [turn, { trace }] of trial.turns.entries()) {
    const violation = definition.check(rule, trace);
    if (violation) return { ...violation, turn };
  }
  return undefined;
}

/** The whole trial, with all the output that the rule reads. */
export function asRead(rule: Rule, trial: TrialTrace): Trace {
  if (!readsEveryAnswer(rule, trial)) return trial.whole;
  return { ...trial.whole, output: trial.turns.map(({ trace }) => trace.output).join('\n') };
}
