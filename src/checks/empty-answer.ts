// An empty answer holds no banned word, so a ban says nothing about it.
import type { Trace } from '../types/trace.ts';
import type { Violation } from './assertion.ts';
import { definitionOf, type KnownRule, type ScopedAssertion } from './registry.ts';

export function isEmptyAnswer({ output, error }: Trace): boolean {
  return error === null && output.trim() === '';
}

/** A ban on words does not hold for an empty answer, if the contract asks for nothing else. */
export function emptyAnswerViolation(
  rule: KnownRule,
  trace: Trace,
  assertions: readonly ScopedAssertion[],
): Violation | null {
  return definitionOf(rule).bansText && isEmptyAnswer(trace) && !asksForSomething(assertions)
    ? { message: 'expected an answer to check, but the answer was empty' }
    : null;
}

/** False when an agent that does nothing at all would meet every assertion. */
export function asksForSomething(assertions: readonly ScopedAssertion[]): boolean {
  return assertions.some(({ rule }) => {
    const definition = definitionOf(rule);
    if (definition.needs || rule.kind === 'must_match') return true;
    return definition.check(rule, NOTHING_DONE) !== null;
  });
}

const NOTHING_DONE: Trace = {
  output: '',
  error: null,
  latency: 0,
  toolsCalled: [],
  toolCalls: [],
  requests: [],
  tokens: 0,
  steps: 0,
};
