import { formatCount, plural } from '../base/format.ts';
import { culprits } from '../baseline/base-failures.ts';
import { hasFixedTrials } from '../baseline/suite-changes.ts';
import type { Report, Totals } from '../types/report.ts';
import type { Tone } from './wording/blocks.ts';
import { failsOnDriftAlone, hasOpenHighDrift, withoutDriftOfFailures } from './wording/drift.ts';
import {
  acceptedDrops,
  answerOf,
  describeComparison,
  improvements,
  isInDoubt,
  isSuiteWorse,
} from './wording/history.ts';
import { ALREADY_FAILING } from './wording/status.ts';

function countsOf(totals: Totals): string {
  const { contracts, regressions } = totals;
  if (contracts === 0) return 'no contracts';
  const counts: [number, string][] = [
    [totals.failed, regressions > 0 ? `failed (${plural(regressions, 'regression')})` : 'failed'],
    [totals.inconclusive, 'inconclusive'],
    [totals.errors, 'could not run'],
    [totals.stale, 'stale'],
    [totals.passed, 'passed'],
    [totals.known, totals.known === 1 ? 'known failure' : 'known failures'],
    [totals.quarantined, 'quarantined'],
    [totals.skipped, 'skipped'],
  ];
  return counts
    .filter(([count]) => count > 0)
    .map(([count, what], at) =>
      at === 0 && !what.startsWith('known')
        ? `${formatCount(count)} of ${plural(contracts, 'contract')} ${what}`
        : `${formatCount(count)} ${what}`,
    )
    .join(', ');
}

/** Empty where the counts, which put the worst first, give the verdict by themselves. */
function leadOf({ verdict, totals }: Report): string {
  if (verdict === 'fail') return totals.failed > 0 ? '' : 'Failed: ';
  if (totals.contracts === totals.skipped) return 'Nothing ran: ';
  if (totals.passed + totals.known === 0) return 'Nothing was checked: ';
  return verdict === 'unchecked' ? 'Not fully checked: ' : '';
}

/** A pass may come from dropping or loosening a contract, which the counts do not show. */
function reviewMark({ verdict, changes }: Report): string {
  const edits = changes.filter(({ kind }) => kind !== 'added' && kind !== 'cassette');
  const count = new Set(edits.map(({ contract }) => contract)).size;
  return verdict === 'fail' || count === 0 ? '' : `; ${formatCount(count)} changed or removed`;
}

/** What follows the title of a report that is not the whole verdict. */
export function partialMark({ run: { shard, sample, trial } }: Report): string {
  if (trial) return ` (partial: trial ${trial} only)`;
  if (sample) return ` (partial: ${plural(sample, 'trial')} each, not the spec's gates)`;
  return shard ? ` (partial: shard ${shard.index} of ${shard.count})` : '';
}

/** The verdict in one line. It holds none of the user's text. */
export function headline(report: Report): string {
  const { comparison, verdict, totals } = report;
  const improved = improvements(report).length;
  const counts = countsOf(totals) + (improved > 0 ? `; ${formatCount(improved)} improved` : '');
  const rates = comparison && describeComparison(comparison);
  const beside = rates ? `; pass rate ${rates}` : '';
  if (failsOnDriftAlone(report))
    return `Failed on high drift from the baseline; ${counts}${partialMark(report)}${beside}`;
  const drift = hasOpenHighDrift(withoutDriftOfFailures(report)) ? ', with high drift' : '';
  const rest = `${counts}${drift}${reviewMark(report)}${partialMark(report)}`;
  const causes = culprits(report);
  const old = causes.filter(({ alreadyFailing }) => alreadyFailing).length;
  if (old > 0 && old === causes.length) return `${ALREADY_FAILING}: ${rest}${beside}`;
  const mixed = old > 0 ? `; ${formatCount(old)} already failing on the base branch` : '';
  if (rates && (isSuiteWorse(report) || totals.regressions > 0))
    return `Worse: ${rates}; ${rest}${mixed}`;
  if (rates && verdict === 'pass') return `${answerOf(report)}: ${rates}; ${rest}`;
  return `${leadOf(report)}${rest}${mixed}${beside}`;
}

/** Green only for a run that checked something and found nothing. */
export function headlineTone(report: Report): Tone {
  if (report.verdict === 'fail') return 'bad';
  const clean = report.verdict === 'pass' && report.totals.passed > 0 && !hasOpenHighDrift(report);
  const byGates = !hasFixedTrials(report.run);
  return clean && byGates && !isInDoubt(report) && acceptedDrops(report).length === 0
    ? 'good'
    : 'warn';
}
