import type { Contract } from '../types/contract.ts';
import type { Evaluation } from '../types/library.ts';
import type { Trace } from '../types/trace.ts';
import type { Violation } from './assertion.ts';
import { emptyAnswerViolation } from './empty-answer.ts';
import { checkSchema } from './json/validate.ts';
import {
  definitionOf,
  describeRule,
  errorRules,
  type KnownRule,
  listAssertions,
  NO_ERROR,
} from './registry.ts';

/** One result for each assertion, and one more for an error that no assertion speaks of. */
export function evaluateTrace(contract: Contract, trace: Trace): Evaluation {
  const assertions = listAssertions(contract);
  const unspoken = trace.error !== null && errorRules(assertions, 0).length === 0;
  const implied = unspoken ? [{ rule: NO_ERROR, turn: null }] : [];
  const results = [...assertions, ...implied].map(({ rule, turn }) => {
    const violation =
      turn !== null && contract.turns.length > 1
        ? needsRunSuite('a trace of its own turn')
        : (checkAtOnce(rule, trace) ?? emptyAnswerViolation(rule, trace, assertions));
    return {
      assertion: describeRule(rule),
      passed: !violation,
      message: violation?.message ?? 'holds',
    };
  });
  return { passed: results.every(({ passed }) => passed), results };
}

function checkAtOnce(rule: KnownRule, trace: Trace): Violation | null {
  // A run loads the validator on demand. Nothing may wait here, so this module imports it.
  if (rule.kind === 'must_match_schema') return checkSchema(rule.schema, trace.output);
  const definition = definitionOf(rule);
  return definition.needs ? needsRunSuite(definition.needs) : definition.check(rule, trace);
}

function needsRunSuite(what: string): Violation {
  return { message: `not checked: this assertion needs ${what}. Use runSuite.` };
}
