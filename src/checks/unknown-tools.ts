import { nearestName } from '../base/nearest-name.ts';
import type { Contract } from '../types/contract.ts';
import { definitionOf, listAssertions } from './registry.ts';

/** A misspelt `must_not_call_tool` could never fail, so names that the agent lacks are pointed out. */
export function unknownToolWarnings(contract: Contract, knownTools: ReadonlySet<string>): string[] {
  const warnings = listAssertions(contract).flatMap(({ rule, file, line }) => {
    const names = definitionOf(rule).tools?.(rule) ?? [];
    return names
      .filter((name) => !knownTools.has(name))
      .map((name) => {
        const nearest = nearestName(name, knownTools);
        const advice = nearest === undefined ? 'Check its spelling.' : `Did you mean "${nearest}"?`;
        return `${file}:${line}: ${rule.kind} names "${name}", a tool that the agent never declared or called. ${advice}`;
      });
  });
  return [...new Set(warnings)];
}
