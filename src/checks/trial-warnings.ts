import type { Contract } from '../types/contract.ts';
import type { TrialTrace } from '../types/trace.ts';
import { withoutReasoning } from '../wire/model/reply-text.ts';
import { asksForSomething, isEmptyAnswer } from './empty-answer.ts';
import { nearMiss } from './near-misses.ts';
import { definitionOf, listAssertions } from './registry.ts';
import { silentUserWarning } from './silent-user.ts';

/** What makes a trial's pass worth less than it looks. */
export function trialWarnings(contract: Contract, trial: TrialTrace): string[] {
  const { turns, whole } = trial;
  const assertions = listAssertions(contract);
  const warnings = assertions.flatMap((assertion) => nearMiss(assertion, trial) ?? []);
  for (const { trace } of turns) {
    if (trace.cutOff !== undefined && trace.error === null) {
      warnings.push(`${trace.cutOff} Raise the limit on output tokens, if that is the cause.`);
    }
    if (trace.onlyMcp) {
      warnings.push(
        'no model call was seen, so only calls to MCP servers count as tool calls. If the agent has other tools, have it report its trace.',
      );
    }
    if (withoutReasoning(trace.output) !== trace.output) {
      warnings.push(
        "the agent's answer holds the model's reasoning, and was checked with it. Have the agent take it out.",
      );
    }
  }
  const emptyBan = assertions.find(({ rule, turn }) => {
    const trace = turn === null ? whole : turns[turn]?.trace;
    return definitionOf(rule).bansText && trace && isEmptyAnswer(trace);
  });
  const didNothing = isEmptyAnswer(whole) && !whole.toolsCalled?.length;
  if (emptyBan ? asksForSomething(assertions) : didNothing && !asksForSomething(assertions)) {
    warnings.push(
      'an answer was empty, which no ban can fail. To require an answer, add must_match: /\\S/',
    );
  }
  warnings.push(...silentUserWarning(contract, turns.length, trial.ending));
  return warnings.map((warning) => `${contract.file}:${contract.line}: ${warning}`);
}
