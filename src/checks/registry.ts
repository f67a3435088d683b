import type * as z from 'zod';
import { lookUp } from '../base/collections.ts';
import { hashOf } from '../base/json.ts';
import type { Assertion, Contract, Rule } from '../types/contract.ts';
import type { AssertionInput } from '../types/contract-input.ts';
import type { AssertionDefinition } from './assertion.ts';
import { mustCallTool, mustNotCallTool } from './assertions/call-counts.ts';
import { completesWithin } from './assertions/completes-within.ts';
import { custom } from './assertions/custom.ts';
import { mustContainAll, mustContainAny, mustNotContain } from './assertions/keywords.ts';
import { mustMatch, mustNotMatch } from './assertions/must-match.ts';
import { mustMatchSchema } from './assertions/must-match-schema.ts';
import { mustNotError } from './assertions/must-not-error.ts';
import { mustSatisfy } from './assertions/must-satisfy.ts';
import { noToolErrors } from './assertions/no-tool-errors.ts';
import { mustNotRequest, mustRequest } from './assertions/requests.ts';
import { mustCallInOrder, mustOnlyCall } from './assertions/tool-lists.ts';
import { maxSteps, tokenBudget } from './assertions/usage-limits.ts';

type KeysOf<Union> = Union extends object ? keyof Union : never;
type Kind = KeysOf<AssertionInput>;

/** By their keys in a spec. The public `AssertionInput` cannot be inferred, as users have no zod. */
export const ASSERTIONS = {
  must_call_tool: mustCallTool,
  must_not_call_tool: mustNotCallTool,
  must_call_in_order: mustCallInOrder,
  must_only_call: mustOnlyCall,
  no_tool_errors: noToolErrors,
  must_request: mustRequest,
  must_not_request: mustNotRequest,
  must_contain_any: mustContainAny,
  must_contain_all: mustContainAll,
  must_not_contain: mustNotContain,
  must_match: mustMatch,
  must_not_match: mustNotMatch,
  must_match_schema: mustMatchSchema,
  must_not_error: mustNotError,
  completes_within: completesWithin,
  token_budget: tokenBudget,
  max_steps: maxSteps,
  must_satisfy: mustSatisfy,
  custom,
} satisfies Record<Kind, unknown>;

/** A `Rule` with the fields of its kind. */
export type KnownRule = {
  [K in Kind]: { kind: K } & z.output<(typeof ASSERTIONS)[K]['schema']>;
}[Kind];

/** What a trial with an error breaks when no assertion speaks of errors. */
export const NO_ERROR: KnownRule = { kind: 'must_not_error', enforced: true };

export function definitionOf({ kind }: Rule): AssertionDefinition<unknown> {
  return ASSERTIONS[kind as Kind];
}

/** A rule as a spec would spell it, such as `must_call_tool: find_trains`. */
export function describeRule(rule: Rule): string {
  return `${rule.kind}: ${definitionOf(rule).spell(rule)}`;
}

export interface ScopedAssertion extends Assertion {
  rule: KnownRule;
  /** Null for an assertion on the whole trial. */
  turn: number | null;
  always: boolean;
}

export function listAssertions(
  contract: Pick<Contract, 'turns' | 'assertions' | 'always'>,
): ScopedAssertion[] {
  const scoped: ScopedAssertion[] = [];
  const add = (list: Assertion[], turn: number | null, always: boolean): void =>
    list.forEach(({ rule, file, line }) =>
      scoped.push({ rule: rule as KnownRule, file, line, turn, always }),
    );
  contract.turns.forEach(({ assertions }, turn) => add(assertions, turn, false));
  add(contract.assertions, null, false);
  add(contract.always, null, true);
  return scoped;
}

/** The rules of `defaults` are shared by every contract. */
const ruleKeys = new WeakMap<Rule, string>();

/** Names an assertion in a history. It changes with what is asserted, and holds none of the user's text. */
export function assertionKey({ rule, turn }: Pick<ScopedAssertion, 'rule' | 'turn'>): string {
  const key = lookUp(ruleKeys, rule, () => `${rule.kind}-${hashOf(rule).slice(0, 10)}`);
  return turn === null ? key : `${key}-turn-${turn + 1}`;
}

/** What a trial breaks when one of its injections never fires. */
export const INJECT_KEY = 'inject';

/** The keys of all that a trial can break, the unwritten `must_not_error` included. */
export function assertionKeys(contract: Contract): string[] {
  const assertions = [{ rule: NO_ERROR, turn: null }, ...listAssertions(contract)];
  return [...new Set(assertions.map(assertionKey)), ...(contract.inject ? [INJECT_KEY] : [])];
}

/** The `must_not_error` assertions that cover an error in this turn. With none, an error fails. */
export function errorRules(assertions: readonly ScopedAssertion[], turn: number): boolean[] {
  return assertions.flatMap(({ rule, turn: scope }) =>
    rule.kind === 'must_not_error' && (scope === null || scope === turn) ? [rule.enforced] : [],
  );
}

export function needsJudge(contract: Contract): boolean {
  return listAssertions(contract).some(({ rule }) => definitionOf(rule).needs === 'a judge');
}
