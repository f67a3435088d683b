import { formatDuration } from '../../base/format.ts';
import { withRegExpTimeLimit } from '../../base/timed-regexp.ts';
import type { ScopedAssertion } from '../../checks/list-assertions.ts';
import type { Assertion, Contract, Pattern, Place, Rule } from '../../types/contract.ts';
import { findContradictions } from './contradictions.ts';

/** Points out what is legal, but could never fail or never pass. */
export function warnOfDoubts(
  contract: Contract,
  assertions: readonly ScopedAssertion[],
  setsTimeout: boolean,
  warn: (at: Place, message: string) => void,
): void {
  for (const assertion of assertions) {
    const doubt = doubtAbout(assertion.rule, setsTimeout ? Infinity : contract.timeoutMs);
    if (doubt !== undefined) warn(assertion, doubt);
  }
  for (const { at, message } of findContradictions(assertions, contract.turns.length)) {
    warn(at, message);
  }

  const allowing = contract.assertions.find(allowsErrors);
  if (assertions.every(allowsErrors)) {
    warn(
      contract,
      'this contract has no assertion but `must_not_error: false`, so it could never fail. Add another.',
    );
  } else if (allowing && contract.assertions.some(forbidsErrors)) {
    warn(allowing, 'must_not_error is both true and false here, and true wins. Remove one.');
  }
}

function doubtAbout(rule: Rule, defaultTimeoutMs: number): string | undefined {
  if (rule.kind === 'must_call_tool' && rule.min === 0 && rule.max === null) {
    return 'times has min 0 and no max, so it could never fail. Add a max.';
  }
  if (rule.kind === 'must_match' && matchesAnything(rule.pattern)) {
    return 'this pattern matches any output, even an empty one, so it could never fail. Look for a stray ?, * or | in it.';
  }
  if (rule.kind === 'completes_within' && rule.ms > defaultTimeoutMs) {
    return `completes_within allows ${formatDuration(rule.ms)}, but a trial is ended after ${formatDuration(defaultTimeoutMs)}. Set the contract's \`timeout\` too.`;
  }
  return undefined;
}

/** With no anchor or look-round to pin it, a pattern that matches the empty text matches any. */
function matchesAnything({ source, flags }: Pattern): boolean {
  if (!/[*?|]|\{0|\(\)/.test(source) || /[$^]|\\[bB]|\(\?<?[=!]/.test(source)) return false;
  try {
    return withRegExpTimeLimit('must_match', () => new RegExp(source, flags).test(''));
  } catch {
    // A pattern this slow is reported when it first meets an output.
    return false;
  }
}

function allowsErrors({ rule }: Assertion): boolean {
  return rule.kind === 'must_not_error' && !rule.enforced;
}

function forbidsErrors({ rule }: Assertion): boolean {
  return rule.kind === 'must_not_error' && rule.enforced;
}
