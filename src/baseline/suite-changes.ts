import type { ContractReport, Report, RunFacts, SuiteChange } from '../types/report.ts';
import type { Baseline } from './baseline-file.ts';
import type { BaselineEntry } from './entry.ts';

/** With no baseline there is no earlier suite to differ from. */
export function listSuiteChanges(report: Report, baseline: Baseline): SuiteChange[] {
  if (baseline.size === 0) return [];
  return [
    ...removedEntries(report, baseline).map(([, { contract }]): SuiteChange => ({
      contract,
      kind: 'removed',
    })),
    ...report.contracts.flatMap(({ id, name, formerId }): SuiteChange[] => {
      const from = formerId && baseline.get(id)?.contract;
      return from ? [{ contract: name, kind: 'renamed', from }] : [];
    }),
    ...report.contracts.flatMap((contract) =>
      changesOf(contract, baseline.get(contract.id)).map((kind) => ({
        contract: contract.name,
        kind,
      })),
    ),
  ];
}

/** Whether a filter or a tag chose the run's contracts. */
export function isFiltered({ filter, tags }: Pick<RunFacts, 'filter' | 'tags'>): boolean {
  return filter !== null || tags !== undefined;
}

/** Whether `--sample` or `--trial` chose the run's trials, in place of the contracts' gates. */
export function hasFixedTrials({ sample, trial }: RunFacts): boolean {
  return (sample ?? trial) !== undefined;
}

/** A run of part of the suite cannot tell which contracts are gone. */
export function removedEntries(report: Report, baseline: Baseline): [string, BaselineEntry][] {
  if (isFiltered(report.run) || report.run.shard !== null) return [];
  const present = new Set(report.contracts.map((contract) => contract.id));
  return [...baseline].filter(([id]) => !present.has(id));
}

function changesOf(
  contract: ContractReport,
  entry: BaselineEntry | undefined,
): SuiteChange['kind'][] {
  const skipped = contract.verdict === 'skipped';
  // No update can accept such a contract, so its edits are left out: they would be listed on every run.
  const setAside = skipped || (contract.quarantined && contract.verdict !== 'pass');
  if (entry === undefined) return setAside ? [] : ['added'];
  if (setAside && (skipped ? entry.skipped : entry.quarantined)) return [];

  const kinds: SuiteChange['kind'][] = [];
  if (skipped) kinds.push('skipped');
  if (contract.quarantined && !entry.quarantined) kinds.push('quarantined');
  if (contract.hashes.input !== entry.hashes.input) kinds.push('input');
  if (contract.hashes.rules !== entry.hashes.rules) kinds.push('rules');
  return kinds;
}
