import { groupBy } from '../base/collections.ts';
import type { ContractReport } from '../types/report.ts';
import type { Baseline } from './baseline-file.ts';

type Hashes = ContractReport['hashes'];

/** For each renamed contract's id, the id that it had. */
export type Renames = ReadonlyMap<string, string>;

/**
 * Pairs the entries that have left the suite with contracts that have none: those with the same
 * input and rules, and then those that alone have their input. `contracts` is the whole suite.
 */
export function findRenames<Contract extends { id: string }>(
  baseline: Baseline,
  contracts: readonly Contract[],
  hashesOf: (contract: Contract) => Hashes,
): Renames {
  const renames = new Map<string, string>();
  const gone = new Map(baseline);
  for (const { id } of contracts) gone.delete(id);
  if (gone.size === 0) return renames;
  const added = contracts
    .filter(({ id }) => !baseline.has(id))
    .map((contract) => ({ id: contract.id, hashes: hashesOf(contract) }));

  function pair(keyOf: (hashes: Hashes) => string, most: number): void {
    const left = [...gone].map(([id, { hashes }]) => ({ id, hashes }));
    const open = added.filter(({ id }) => !renames.has(id));
    for (const alike of groupBy([...left, ...open], ({ hashes }) => keyOf(hashes))) {
      if (alike.length > most) continue;
      const formers = alike.filter(({ id }) => baseline.has(id));
      for (const [at, { id }] of alike.slice(formers.length).entries()) {
        const former = formers[at]?.id;
        if (former !== undefined && gone.delete(former)) renames.set(id, former);
      }
    }
  }
  pair(({ input, rules }) => input + rules, Infinity);
  pair(({ input }) => input, 2);
  return renames;
}

export function renamesIn({ contracts }: { contracts: readonly ContractReport[] }): Renames {
  return new Map(contracts.flatMap(({ id, formerId }) => (formerId ? [[id, formerId]] : [])));
}

/** With each renamed contract's entry under its new id. The entry keeps the old name. */
export function withRenames(baseline: Baseline, renames: Renames): Baseline {
  if (renames.size === 0) return baseline;
  const moved = new Map(baseline);
  for (const [id, former] of renames) {
    const entry = baseline.get(former);
    if (entry && !baseline.has(id)) moved.set(id, entry).delete(former);
  }
  return moved;
}
