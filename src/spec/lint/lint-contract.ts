import { definitionOf, errorRules, type ScopedAssertion } from '../../checks/registry.ts';
import type { Contract, Place } from '../../types/contract.ts';
import { findContradictions } from './contradictions.ts';

/** Points out what is legal, but could never fail or never pass. */
export function lintContract(
  contract: Contract,
  assertions: readonly ScopedAssertion[],
  setsTimeout: boolean,
  warn: (at: Place, message: string) => void,
): void {
  for (const { rule, file, line } of assertions) {
    const warning = definitionOf(rule).lint?.(rule, setsTimeout ? Infinity : contract.timeoutMs);
    if (warning) warn({ file, line }, warning);
  }
  for (const { at, message } of findContradictions(assertions, contract.turns.length)) {
    warn(at, message);
  }

  const onTrial = assertions.filter(({ turn, always }) => turn === null && !always);
  const allowing = onTrial.find(allowsErrors);
  if (assertions.every(allowsErrors)) {
    warn(
      contract,
      'this contract has no assertion but `must_not_error: false`, so it could never fail. Add another.',
    );
  } else if (allowing && errorRules(onTrial, 0).includes(true)) {
    warn(allowing, 'must_not_error is both true and false here, and true wins. Remove one.');
  }
}

const allowsErrors = ({ rule }: ScopedAssertion): boolean =>
  rule.kind === 'must_not_error' && !rule.enforced;
