import { plural } from '../base/format.ts';
import type { ContractReport, DriftFinding, Report } from '../types/report.ts';
import type { Baseline } from './baseline-file.ts';
import { compareTrials, type Comparison } from './comparison.ts';
import { findDrift } from './drift.ts';
import { type BaselineEntry, behaviourOf, holdsTrials, wasChecked } from './entry.ts';
import { mostSevereFirst } from './findings.ts';
import { hasFixedTrials, listSuiteChanges } from './suite-changes.ts';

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
  const certain = report.contracts.flatMap((contract) => {
    if (!contract.replayChanges || !comparableEntry(contract)) return [];
    // An update takes in only the trials of a contract that got a verdict.
    return certainFindings(contract, wasChecked(contract) && isAccepted(contract));
  });
  const isSaid = ({ contract, kind }: DriftFinding): boolean =>
    certain.some((other) => other.contract === contract && other.kind === kind);
  // Only a contract's own gate can show a regression.
  const byGates = !hasFixedTrials(report.run);
  const contracts = report.contracts.map((contract) => {
    const entry = comparableEntry(contract);
    const failsNow = contract.verdict === 'fail' && !contract.quarantined && byGates;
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
    drift: [
      ...certain,
      ...markFailures(findDrift(comparisons), comparisons).filter((finding) => !isSaid(finding)),
    ].sort(mostSevereFirst),
    changes: listSuiteChanges(report, baseline),
    contracts,
  };
}

function certainFindings(
  { name, quarantined, replayChanges = [] }: ContractReport,
  accepted: boolean,
): DriftFinding[] {
  return replayChanges.map(({ kind, message, trials }) => ({
    contract: name,
    kind,
    severity: quarantined ? 'medium' : 'high',
    message: `${trials.length > 1 ? `in ${plural(trials.length, 'trial')}, ` : ''}${message}`,
    accepted,
  }));
}

/** Lets a report leave out the suite's findings that would only repeat its failures. */
function markFailures(drift: DriftFinding[], comparisons: Comparison[]): DriftFinding[] {
  const others = comparisons.filter(
    ({ contract }) => contract.verdict !== 'fail' || contract.quarantined,
  );
  const isOfSuite = ({ contract }: DriftFinding): boolean => contract === null;
  if (others.length === comparisons.length || !drift.some(isOfSuite)) return drift;
  const lasting = new Set(
    findDrift(others)
      .filter(isOfSuite)
      .map(({ kind }) => kind),
  );
  return drift.map((finding) =>
    isOfSuite(finding) && !lasting.has(finding.kind) ? { ...finding, fromFailures: true } : finding,
  );
}
