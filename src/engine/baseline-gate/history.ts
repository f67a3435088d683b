import type { BaselineEntry, History } from '../../baseline/entry.ts';
import type { Tally } from '../../types/history.ts';
import type { ContractReport, TrialReport } from '../../types/report.ts';

/** The history that a contract may be compared with, if it has one. */
export function historyFor(
  entry: BaselineEntry | undefined,
  { hashes, quarantined }: Pick<ContractReport, 'hashes' | 'quarantined'>,
): History | undefined {
  if (entry?.hashes.input !== hashes.input) return undefined;
  return entry.history?.provisional && !quarantined ? undefined : entry.history;
}

/** Those of the assertions that the history knows. */
export function coveredBy({ outcomes }: History, assertions: readonly string[]): string[] {
  return assertions.filter((key) => Object.hasOwn(outcomes, key));
}

export function lengthOf({ outcomes }: History): number {
  return Object.values(outcomes)[0]?.length ?? 0;
}

export function holds({ failures }: TrialReport, assertions: readonly string[]): boolean {
  return !failures.some(({ key }) => key !== undefined && assertions.includes(key));
}

export function tallyTrials(trials: readonly TrialReport[], assertions: readonly string[]): Tally {
  const passes = trials.filter((trial) => holds(trial, assertions)).length;
  return { passes, trials: trials.length };
}

/** Of all its trials, or of those from `start` to before `end`. */
export function tallyHistory(
  history: History,
  assertions: readonly string[],
  start?: number,
  end?: number,
): Tally {
  const held = heldIn(history, assertions).slice(start, end);
  return { passes: held.filter(Boolean).length, trials: held.length };
}

function heldIn(history: History, assertions: readonly string[]): boolean[] {
  const rows = assertions.map((key) => history.outcomes[key] ?? '');
  const held = Array<boolean>(lengthOf(history)).fill(true);
  for (const row of rows) for (let at = 0; at < row.length; at++) held[at] &&= row[at] === '.';
  return held;
}

/** The history with these trials at its end, and with only these assertions. */
export function withTrials(
  history: History | undefined,
  trials: readonly TrialReport[],
  assertions: readonly string[],
): History {
  const rowOf = (key: string): string => (history?.outcomes[key] ?? '') + marks(trials, key);
  const ids = trials.flatMap(({ recording }) => recording?.id ?? []);
  return {
    ...history,
    outcomes: Object.fromEntries(assertions.map((key) => [key, rowOf(key)])),
    recordings: [...(history?.recordings ?? []), ...ids],
  };
}

/**
 * Gives new assertions their rows, and leaves the other rows as they are. The old trials were never
 * checked against them, so each borrows the result of one of `trials` that fared as it did on the
 * rest. The pass rate is then the old one, times the share of passes that the new assertions leave.
 */
export function withAssertions(
  history: History,
  trials: readonly TrialReport[],
  assertions: readonly string[],
): History {
  const old = coveredBy(history, assertions);
  const lender = (held: boolean): (() => TrialReport[]) => {
    const alike = trials.filter((trial) => holds(trial, old) === held);
    const from = alike.length > 0 ? alike : trials;
    let lent = 0;
    return () => from.slice(lent % from.length, (lent++ % from.length) + 1);
  };
  const [passing, failing] = [lender(true), lender(false)];
  const lent = heldIn(history, old).flatMap((held) => (held ? passing() : failing()));
  const rows = assertions.map((key) => [key, history.outcomes[key] ?? marks(lent, key)] as const);
  return { ...history, outcomes: Object.fromEntries(rows) };
}

function marks(trials: readonly TrialReport[], key: string): string {
  return trials.map((trial) => (holds(trial, [key]) ? '.' : 'x')).join('');
}
