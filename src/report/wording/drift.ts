import { groupBy, groupsBySize, lookUp } from '../../base/collections.ts';
import { clip } from '../../base/format.ts';
import type { DriftFinding, Report, Severity } from '../../types/report.ts';
import { type Block, firstFew, type Item, line, point, type Status, type Tone } from './blocks.ts';
import { isSuiteWorse } from './history.ts';
import { failing, itemForAll, shortName } from './status.ts';

const SEVERITIES: Severity[] = ['high', 'medium', 'low'];
const MAX_FINDINGS = 12;

export function hasOpenHighDrift({ drift }: Report): boolean {
  return drift.some(({ severity, accepted }) => severity === 'high' && !accepted);
}

/** A failure says how its contract differs, and drift would only say it again. A replay's finding gives a cause. */
export function withoutDriftOfFailures(report: Report): Report {
  const failed = new Set<string | null>(failing(report.contracts).map(({ name }) => name));
  const isSaid = ({ contract, kind, fromFailures }: DriftFinding): boolean =>
    fromFailures ?? (failed.has(contract) && kind !== 'replay' && kind !== 'toolErrors');
  return { ...report, drift: report.drift.filter((finding) => !isSaid(finding)) };
}

export function failsOnDriftAlone(report: Report): boolean {
  const { verdict, totals } = report;
  return verdict === 'fail' && totals.failed + totals.inconclusive === 0 && !isSuiteWorse(report);
}

export function describeFindings(findings: readonly DriftFinding[]): Block[] {
  return firstFew(findings, MAX_FINDINGS, ({ contract, message, severity, accepted }) => {
    const marks = [severity, accepted && 'accepted', contract === null && 'with other contracts'];
    return point([`${marks.filter(Boolean).join(', ')}: ${clip(message, 400)}`]);
  });
}

/** By a contract's name, its own findings and those of the suite that it is behind, gravest first. */
export function findingsByContract({ drift }: Report): Map<string, DriftFinding[]> {
  const found = new Map<string, DriftFinding[]>();
  for (const finding of drift.toSorted((a, b) => rank(a) - rank(b))) {
    const names = finding.contract === null ? (finding.contracts ?? []) : [finding.contract];
    for (const name of names) lookUp(found, name, () => []).push(finding);
  }
  return found;
}

export function driftStatus({ severity, accepted }: DriftFinding, { run }: Report): Status {
  const tone: Tone = accepted || severity === 'low' ? 'quiet' : 'warn';
  const failsRun = severity === 'high' && !accepted && run.failOnDrift;
  return {
    label: `${severity} drift${accepted ? ', accepted' : ''}`,
    tone: failsRun ? 'bad' : tone,
  };
}

const rank = ({ severity, accepted }: DriftFinding): number =>
  SEVERITIES.indexOf(severity) * 2 + Number(accepted);

export interface DriftItem extends Item {
  severity: Severity;
}

/** For the suite and for each contract, an item for each severity. The gravest come first. */
export function driftItems(report: Report): DriftItem[] {
  if (report.drift.length === 0) return [];
  const places = new Map(report.contracts.map(({ name, file, line }) => [name, { file, line }]));
  return groupsBySize(report.drift, (finding) => JSON.stringify([finding.contract, rank(finding)]))
    .sort(([a], [b]) => rank(a) - rank(b) || Number(!b.contract) - Number(!a.contract))
    .map((same) => {
      const [{ contract, severity }] = same;
      return {
        severity,
        ...driftStatus(same[0], report),
        title: contract === null ? 'The whole suite' : shortName(contract),
        place: contract === null ? null : (places.get(contract) ?? null),
        blocks: firstFew(same, MAX_FINDINGS, ({ message }) => line(clip(message, 400))),
      };
    });
}

/** Contracts that drifted in the very same way become one item. */
export function joinAlike(items: readonly DriftItem[]): Item[] {
  const story = ({ label, place, blocks }: Item): string => JSON.stringify([label, !place, blocks]);
  return groupBy(items, story).map((same) => {
    const names = same.map(({ title }) => title);
    return same.length === 1 ? same[0] : itemForAll(names, same[0], same[0].blocks);
  });
}
