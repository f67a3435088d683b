import type { ContractReport, Report } from '../types/report.ts';
import type { Baseline } from './baseline-file.ts';
import { compareTrials } from './comparison.ts';
import { findDrift } from './drift.ts';
import { type BaselineEntry, behaviourOf, holdsTrials, wasChecked } from './entry.ts';
import { listSuiteChanges } from './suite-changes.ts';

/**
 * Fills in `baseline`, `drift`, `changes`, and each contract's `regression` and `baseline`.
 * `proposed` is the baseline that a pull request commits.
 */
export function compareWithBaseline(
  report: Report,
  baseline: Baseline,
  options: { proposed?: Baseline; acceptAll: boolean },
): Report {
  const comparableEntry = (contract: ContractReport): BaselineEntry | undefined => {
    const entry = baseline.get(contract.id);
    const comparable =
      contract.verdict !== 'skipped' && entry?.hashes.input === contract.hashes.input;
    return comparable ? entry : undefined;
  };
  const isAccepted = (contract: ContractReport): boolean =>
    options.acceptAll || holdsTrials(options.proposed?.get(contract.id), contract);

  const comparisons = report.contracts.flatMap((contract) => {
    const entry = comparableEntry(contract);
    if (entry === undefined || !wasChecked(contract)) return [];
    return compareTrials(contract, entry, isAccepted) ?? [];
  });
  const contracts = report.contracts.map((contract) => {
    const entry = comparableEntry(contract);
    const failsNow = contract.verdict === 'fail' && !contract.quarantined;
    const shownWorse = ['worse', 'replay'].includes(contract.history?.finding ?? '');
    const unedited = entry?.hashes.rules === contract.hashes.rules && !entry.history?.provisional;
    return {
      ...contract,
      regression: failsNow && (shownWorse || unedited),
      baseline: entry === undefined ? null : behaviourOf(entry),
    };
  });
  return {
    ...report,
    baseline: contracts.some((contract) => contract.baseline !== null) ? 'compared' : 'missing',
    drift: findDrift(comparisons),
    changes: listSuiteChanges(report, baseline),
    contracts,
  };
}
