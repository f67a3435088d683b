import { sum } from '../../base/collections.ts';
import { isFiltered } from '../../baseline/suite-changes.ts';
import type { ContractVerdict, Report, RunVerdict, Totals } from '../../types/report.ts';
import type { ServiceTraffic } from '../../types/service.ts';
import { addSpend, NO_SPEND } from './spend.ts';

/** A report of gathered trials, not yet compared with any baseline. */
export function assembleReport(
  parts: Pick<Report, 'run' | 'contracts' | 'startUp' | 'edits' | 'warnings' | 'unchecked'>,
): Report {
  const { run, contracts, startUp, edits = [], warnings, unchecked } = parts;
  const dates = contracts
    .flatMap(({ trials }) => trials.flatMap(({ recording }) => recording?.recordedAt ?? []))
    .sort();
  const [oldest, newest] = [dates[0], dates.at(-1)];
  return withVerdict({
    schemaVersion: 1,
    verdict: 'unchecked',
    baseline: 'skipped',
    run,
    totals: totalsOf({ contracts: [] }),
    evidence: oldest && newest ? { oldest, newest } : null,
    comparison: null,
    drift: [],
    changes: [],
    ...(edits.length > 0 && { edits }),
    ...(startUp && { startUp }),
    unchecked,
    updated: null,
    warnings,
    contracts,
  });
}

/** A run that skipped every contract is no pass. Not for a shard, which may well get none to run. */
export function unlessNothingRan(report: Report): Report {
  const { run, contracts, unchecked } = report;
  if (contracts.some(({ verdict }) => verdict !== 'skipped')) return report;
  const which = isFiltered(run) ? 'Every contract that the filter selects' : 'Every contract';
  const reason = `${which} is skipped, so nothing was checked. Remove \`skip\` from one.`;
  return withVerdict({ ...report, unchecked: [...unchecked, reason] });
}

/** The report with its totals and verdict worked out from the rest of it. */
export function withVerdict(report: Report): Report {
  const totals = totalsOf(report);
  return { ...report, totals, verdict: verdictOf(report, totals) };
}

function verdictOf(report: Report, totals: Totals): RunVerdict {
  const { run, comparison, drift, contracts, unchecked } = report;
  if (comparison?.verdict === 'worse' && !comparison.accepted) return 'fail';
  const quarantined = new Set<string | null>(
    contracts.filter((contract) => contract.quarantined).map(({ name }) => name),
  );
  const drifted = drift.some(
    ({ severity, accepted, contract }) =>
      severity === 'high' && !accepted && !quarantined.has(contract),
  );
  if (totals.failed + totals.inconclusive > 0 || (run.failOnDrift && drifted)) return 'fail';
  return totals.stale + totals.errors + unchecked.length > 0 ? 'unchecked' : 'pass';
}

function totalsOf({ contracts, startUp }: Pick<Report, 'contracts' | 'startUp'>): Totals {
  const gating = contracts.filter(({ quarantined }) => !quarantined);
  const traffic = contracts.flatMap(({ services }) => services ?? []);
  const users = contracts.flatMap(({ userSpend }) => userSpend ?? []);
  const count = (verdict: ContractVerdict): number =>
    gating.filter((contract) => contract.verdict === verdict).length;
  return {
    contracts: contracts.length,
    passed: count('pass'),
    known: count('known'),
    failed: count('fail'),
    inconclusive: count('inconclusive'),
    stale: count('stale'),
    errors: count('error'),
    skipped: count('skipped'),
    quarantined: contracts.length - gating.length,
    regressions: gating.filter(({ regression }) => regression).length,
    trials: sum(contracts, ({ trials }) => trials.length),
    ...contracts.map(({ spend }) => spend).reduce(addSpend, startUp?.spend ?? NO_SPEND),
    judge: contracts.map(({ judgeSpend }) => judgeSpend).reduce(addSpend, NO_SPEND),
    ...(users.length > 0 && { user: users.reduce(addSpend) }),
    ...(traffic.length > 0 && { services: traffic.reduce(addTraffic) }),
  };
}

function addTraffic(a: ServiceTraffic, b: ServiceTraffic): ServiceTraffic {
  return {
    replayedCalls: a.replayedCalls + b.replayedCalls,
    liveCalls: a.liveCalls + b.liveCalls,
    standInCalls: a.standInCalls + b.standInCalls,
    undeclaredHosts: [...new Set([...a.undeclaredHosts, ...b.undeclaredHosts])].sort(),
  };
}
