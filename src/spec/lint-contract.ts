import { groupBy } from '../base/collections.ts';
import { subsetMismatches } from '../base/subset.ts';
import {
  definitionOf,
  describeRule,
  errorRules,
  type KnownRule,
  type ScopedAssertion,
} from '../checks/registry.ts';
import { foldText } from '../checks/text/find-keyword.ts';
import type { Contract, Place } from '../types/contract.ts';
import type { JsonValue } from '../types/json.ts';

type Warn = (at: Place, message: string) => void;

/** Points out what is legal, but could never fail or never pass. */
export function lintContract(
  contract: Contract,
  assertions: readonly ScopedAssertion[],
  setsTimeout: boolean,
  warn: Warn,
): void {
  for (const { rule, file, line } of assertions) {
    const warning = definitionOf(rule).lint?.(rule, setsTimeout ? Infinity : contract.timeoutMs);
    if (warning) warn({ file, line }, warning);
  }
  const { turns, user } = contract;
  warnOfContradictions(assertions, Math.max(turns.length, user?.maxTurns ?? 0), warn);

  const onTrial = assertions.filter(({ turn, always }) => turn === null && !always);
  const allowing = onTrial.find(allowsErrors);
  const [first] = assertions;
  if (assertions.every(({ rule }) => 'enforced' in rule && !rule.enforced)) {
    warn(
      contract,
      `this contract has no assertion but \`${first?.rule.kind ?? 'must_not_error'}: false\`, so it could never fail. Add another.`,
    );
  } else if (allowing && errorRules(onTrial, 0).includes(true)) {
    warn(allowing, 'must_not_error is both true and false here, and true wins. Remove one.');
  }
}

const allowsErrors = ({ rule }: ScopedAssertion): boolean =>
  rule.kind === 'must_not_error' && !rule.enforced;

interface Demand {
  name: string;
  args?: JsonValue;
  min: number;
}

/** Pairs of assertions that no trial could meet together. */
function warnOfContradictions(
  assertions: readonly ScopedAssertion[],
  turnCount: number,
  warn: Warn,
): void {
  for (const ban of assertions) {
    const rulesOut = banOf(ban.rule);
    if (!rulesOut) continue;
    const demand = assertions.find(
      (other) => other !== ban && covers(ban, other, turnCount) && rulesOut(other.rule),
    );
    if (!demand) continue;
    const where =
      demand.file === ban.file ? `line ${demand.line}` : `${demand.file}:${demand.line}`;
    const message = `\`${describeRule(ban.rule)}\` rules out \`${describeRule(demand.rule)}\` (${where}), so the contract could never pass. Change one of them.`;
    warn(ban, message);
  }
}

function covers(ban: ScopedAssertion, other: ScopedAssertion, turnCount: number): boolean {
  if (ban.turn === other.turn || turnCount === 1) return true;
  // The whole trial has the output of its last turn, and the tool calls of every turn.
  if (ban.rule.kind === 'must_not_contain')
    return (ban.turn ?? other.turn) === turnCount - 1 && (ban.turn === null || other.turn === null);
  return ban.turn === null;
}

/** For a rule that forbids something, a test for the rules that demand it. */
function banOf(ban: KnownRule): ((other: KnownRule) => boolean) | undefined {
  switch (ban.kind) {
    case 'must_only_call':
      return (other) => demandsOf(other).some(({ name }) => !ban.names.includes(name));
    case 'must_call_tool':
    case 'must_not_call_tool': {
      const max = ban.kind === 'must_call_tool' ? ban.max : 0;
      if (max === null || ban.result !== undefined) return undefined;
      const isCounted = ({ name, args }: Demand): boolean =>
        name === ban.name &&
        (ban.args === undefined || subsetMismatches(ban.args, args).length === 0);
      return (other) => demandsOf(other).some((demand) => demand.min > max && isCounted(demand));
    }
    case 'must_not_contain': {
      const banned = ban.keywords.map(foldText);
      const isBanned = (keyword: string): boolean => {
        const folded = foldText(keyword);
        return banned.some((word) => folded.includes(word));
      };
      return (other) =>
        (other.kind === 'must_contain_all' && other.keywords.some(isBanned)) ||
        (other.kind === 'must_contain_any' && other.keywords.every(isBanned));
    }
    default:
      return undefined;
  }
}

function demandsOf(rule: KnownRule): Demand[] {
  if (rule.kind === 'must_call_tool') return rule.min > 0 ? [rule] : [];
  if (rule.kind !== 'must_call_in_order') return [];
  return groupBy(rule.names, (name) => name).map((same) => ({ name: same[0], min: same.length }));
}
