import { subsetMismatches } from '../../base/subset.ts';
import { foldText } from '../../checks/assertions/keywords.ts';
import { describeRule, type KnownRule, type ScopedAssertion } from '../../checks/registry.ts';
import type { Place } from '../../types/contract.ts';
import type { JsonValue } from '../../types/json.ts';

interface Demand {
  name: string;
  args?: JsonValue;
  min: number;
}

/** Pairs of assertions that no trial could meet together. */
export function findContradictions(
  assertions: readonly ScopedAssertion[],
  turnCount: number,
): { at: Place; message: string }[] {
  return assertions.flatMap((ban) => {
    const rulesOut = banOf(ban.rule);
    if (!rulesOut) return [];
    const demand = assertions.find(
      (other) => other !== ban && covers(ban, other, turnCount) && rulesOut(other.rule),
    );
    if (!demand) return [];
    const where =
      demand.file === ban.file ? `line ${demand.line}` : `${demand.file}:${demand.line}`;
    const message = `\`${describeRule(ban.rule)}\` rules out \`${describeRule(demand.rule)}\` (${where}), so the contract could never pass. Change one of them.`;
    return { at: ban, message };
  });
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
      if (max === null) return undefined;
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
  const counts = new Map<string, number>();
  for (const name of rule.names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, min]) => ({ name, min }));
}
