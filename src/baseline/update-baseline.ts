import { rm } from 'node:fs/promises';
import pLimit from 'p-limit';
import { InfrastructureError, messageOf } from '../base/errors.ts';
import { displayPath } from '../base/files.ts';
import type { ContractReport, Report } from '../types/report.ts';
import { type Baseline, entryPath, readBaseline, writeEntry } from './baseline-file.ts';
import { type BaselineEntry, entryOf, holdsTrials, isIncomplete } from './entry.ts';
import { renamesIn, withRenames } from './renames.ts';
import { removedEntries } from './suite-changes.ts';

const FILES_AT_ONCE = 16;

/** What an update makes of a contract's entry. Null when the file can stay as it is. */
export type NextEntry = (
  entry: BaselineEntry | undefined,
  contract: ContractReport,
) => BaselineEntry | null;

/** Which entries an update writes, and which it removes because their contracts have left the suite. */
export function planUpdate(
  baseline: Baseline,
  report: Report,
  next: NextEntry,
): { written: [string, BaselineEntry][]; removed: [string, BaselineEntry][] } {
  return {
    written: report.contracts.flatMap((contract): [string, BaselineEntry][] => {
      const entry = next(baseline.get(contract.id), contract);
      return entry ? [[contract.id, entry]] : [];
    }),
    // A renamed contract may be what fails. With every history gone, the next update would accept it.
    removed: removedEntries(report, baseline).filter(
      ([, { history }]) => !history || report.verdict === 'pass',
    ),
  };
}

/** Returns the names of the contracts whose files it wrote or removed. */
export async function updateBaseline(
  dir: string,
  report: Report,
  next = nextEntry,
): Promise<{ written: string[]; removed: string[] }> {
  const stored = readBaseline(dir);
  const baseline = withRenames(stored, renamesIn(report));
  // A renamed contract's entry moves, whatever its verdict.
  const nextOrMoved: NextEntry = (entry, contract) => {
    const moved = entry && !stored.has(contract.id) ? entry : null;
    const kept = next(entry, contract) ?? moved;
    return kept && moved ? { ...kept, contract: contract.name } : kept;
  };
  const { written, removed } = planUpdate(baseline, report, nextOrMoved);
  // Removals go first: where a disk ignores case, an old id and a new one may be the same file.
  const limit = pLimit(FILES_AT_ONCE);
  await limit.map(removed, ([id]) => removeFile(entryPath(dir, id)));
  await limit.map(written, ([id, entry]) => writeEntry(dir, id, entry));
  // After the writes, so that a failed one loses no history; but never a file that was just written.
  const writtenIds = new Set(written.map(([id]) => id.toLowerCase()));
  const left = [...stored.keys()].filter(
    (id) => !baseline.has(id) && !writtenIds.has(id.toLowerCase()),
  );
  await limit.map(left, (id) => removeFile(entryPath(dir, id)));
  const names = new Map(report.contracts.map(({ id, name }) => [id, name]));
  return {
    written: written.flatMap(([id]) => names.get(id) ?? []),
    removed: removed.map(([, entry]) => entry.contract),
  };
}

/** The threshold and confidence gates accept a contract that passed. Every other keeps its trials. */
export const nextEntry: NextEntry = (entry, contract) => {
  if (contract.verdict !== 'pass') return withNotes(entry, contract);
  if (isUpToDate(entry, contract)) return null;
  // Kept for the day when the contract is back under `gate: baseline`.
  const history = entry?.hashes.input === contract.hashes.input ? entry.history : undefined;
  return { ...entryOf(contract), history };
};

/** Noted, so that only the change that skips or quarantines a contract is listed for doing so. */
export const withNotes: NextEntry = (entry, contract) => {
  if (entry === undefined) return null;
  const skipped = contract.verdict === 'skipped' || undefined;
  const quarantined = skipped ? entry.quarantined : contract.quarantined;
  if (skipped === entry.skipped && quarantined === entry.quarantined) return null;
  const { hashes, trials, history } = entry;
  return { contract: entry.contract, hashes, quarantined, skipped, trials, history };
};

function isUpToDate(entry: BaselineEntry | undefined, contract: ContractReport): boolean {
  return (
    entry?.contract === contract.name &&
    entry.hashes.rules === contract.hashes.rules &&
    entry.quarantined === contract.quarantined &&
    !entry.skipped &&
    !isIncomplete(entry, contract) &&
    holdsTrials(entry, contract)
  );
}

async function removeFile(path: string): Promise<void> {
  try {
    await rm(path, { force: true });
  } catch (cause) {
    throw new InfrastructureError(
      `could not remove ${displayPath(path)}: ${messageOf(cause)}. Check the folder's permissions.`,
      { cause },
    );
  }
}
