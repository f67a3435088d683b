import { lookUp } from '../../base/collections.ts';
import type { Edit } from '../../types/report.ts';

/**
 * Says once each edit that several contracts share, even where the text round it differs. The same
 * change made twice in one contract's prompt stays two edits. `order` has all the contracts' names.
 */
export function joinEdits(edits: readonly Edit[], order: readonly string[]): Edit[] {
  type Joined = { edit: Edit; names: Set<string> };
  const alike = new Map<string, Joined[]>();
  const joined: Joined[] = [];
  for (const edit of edits) {
    const { path, was, now, file, line, contracts } = edit;
    const others = lookUp(alike, JSON.stringify([path, was, now, file, line]), () => []);
    const same = others.find(
      ({ edit: { before, after }, names }) =>
        !contracts.some((name) => names.has(name)) || (before === undefined && after === undefined),
    );
    for (const name of contracts) same?.names.add(name);
    if (same) continue;
    const added = { edit, names: new Set(contracts) };
    others.push(added);
    joined.push(added);
  }
  return joined.map(({ edit, names }) => ({
    ...edit,
    contracts: order.filter((name) => names.has(name)),
  }));
}
