import { groupBy } from '../base/collections.ts';
import { formatCount } from '../base/format.ts';
import type { DriftFinding, DriftKind, Severity } from '../types/report.ts';
import { ANY_ERROR } from './measures.ts';

/** One measure's change, in a contract or in the suite. */
export interface Observation {
  key: string;
  kind: DriftKind;
  severity: Severity;
  text: string;
  /** Orders observations of one kind: a share of the old amount, or of the trials. */
  size: number;
  unusual: boolean;
  accepted: boolean;
  /** For the suite's, the names of the contracts behind it. */
  contracts?: string[];
}

export type Finding = DriftFinding & Pick<Observation, 'size' | 'unusual'>;

const MOST_NAMED = 5;

/** One finding for each kind and severity, so that a switch of tools reads as one change. */
export function joinObservations(
  contract: string | null,
  observations: Observation[],
  suffix = '',
): Finding[] {
  const groups = groupBy(withoutRestatedErrors(observations), kindAndSeverity);
  return groups.map((group) => {
    const [{ kind, severity, size }] = group.sort(largestFirst);
    const texts = group.map(({ text }) => text);
    return {
      contract,
      kind,
      severity,
      message: nameSome(texts, '; ') + suffix,
      accepted: group.every(({ accepted }) => accepted),
      ...(contract === null && {
        contracts: [...new Set(group.flatMap((it) => it.contracts ?? []))],
      }),
      size,
      unusual: group.some(({ unusual }) => unusual),
    };
  });
}

export function kindAndSeverity({ kind, severity }: Pick<Finding, 'kind' | 'severity'>): string {
  return `${kind} ${severity}`;
}

export function largestFirst(a: { size: number }, b: { size: number }): number {
  return b.size - a.size;
}

export function nameSome(items: string[], separator: string): string {
  const rest = items.length - MOST_NAMED;
  const more = rest > 0 ? [`and ${formatCount(rest)} more`] : [];
  return [...items.slice(0, MOST_NAMED), ...more].join(separator);
}

const SEVERITY_RANK: Record<Severity, number> = { high: 2, medium: 1, low: 0 };

export function mostSevereFirst(a: DriftFinding, b: DriftFinding): number {
  return SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity];
}

/** Drops the change in the count of all errors where one kind of error already shows it. */
function withoutRestatedErrors(observations: Observation[]): Observation[] {
  const isRestated = ({ severity }: Observation): boolean =>
    observations.some(
      (other) =>
        other.kind === 'errors' &&
        other.key !== ANY_ERROR &&
        SEVERITY_RANK[other.severity] >= SEVERITY_RANK[severity],
    );
  return observations.filter((one) => one.key !== ANY_ERROR || !isRestated(one));
}
