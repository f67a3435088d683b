import type { Assertion, Contract } from '../types/contract.ts';

export interface ScopedAssertion extends Assertion {
  /** Null for an assertion on the whole trial. */
  turn: number | null;
  always: boolean;
}

export function listAssertions(
  contract: Pick<Contract, 'turns' | 'assertions' | 'always'>,
): ScopedAssertion[] {
  const scoped: ScopedAssertion[] = [];
  const add = (list: Assertion[], turn: number | null, always: boolean): void =>
    list.forEach(({ rule, file, line }) => scoped.push({ rule, file, line, turn, always }));
  contract.turns.forEach(({ assertions }, turn) => add(assertions, turn, false));
  add(contract.assertions, null, false);
  add(contract.always, null, true);
  return scoped;
}

/** The `must_not_error` assertions that cover an error in this turn. With none, an error fails. */
export function errorRules(assertions: readonly ScopedAssertion[], turn: number): boolean[] {
  return assertions.flatMap(({ rule, turn: scope }) =>
    rule.kind === 'must_not_error' && (scope === null || scope === turn) ? [rule.enforced] : [],
  );
}

export function needsJudge(contract: Contract): boolean {
  return listAssertions(contract).some(({ rule }) => rule.kind === 'must_satisfy');
}
