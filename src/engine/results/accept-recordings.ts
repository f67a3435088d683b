import { plural } from '../../base/format.ts';
import { wasChecked } from '../../baseline/entry.ts';
import { isFiltered } from '../../baseline/suite-changes.ts';
import { ContractFiles } from '../../recording/store/contract-files.ts';
import { storedIds } from '../../recording/store/lenders.ts';
import { recordingsIn } from '../../recording/store/local-folder.ts';
import {
  AGENT_TRACK,
  type Recording,
  revisionOf,
  START_UP,
} from '../../recording/store/recording-store.ts';
import type { StateLayout } from '../../recording/store/state-layout.ts';
import type { ContractReport, Report } from '../../types/report.ts';

interface Wanted {
  id: string;
  revision?: string;
}

/** Puts what shards left in the local folder into the cassettes. Gives a warning for what is not there. */
export async function acceptShardRecordings(
  layout: StateLayout,
  report: Report,
): Promise<string[]> {
  let lacking = 0;
  const all: { id: string; name: string; wanted: Wanted[] }[] = [
    ...report.contracts.map((it) => ({
      ...it,
      wanted: [...it.trials.flatMap(({ recording }) => recording ?? []), ...unnamed(layout, it)],
    })),
    ...(report.startUp ? [{ ...START_UP, wanted: report.startUp.recordings }] : []),
  ];
  for (const { id, name, wanted } of all) {
    const files = new ContractFiles(layout, id);
    const pick = (from: Recording[]): Recording[] =>
      wanted.flatMap(
        ({ id: wantedId, revision }) =>
          from.find((it) => it.id === wantedId && (!revision || revisionOf(it) === revision)) ?? [],
      );
    const cassette = files.cassette();
    if (pick(cassette).length === wanted.length) continue;
    const used = pick([...cassette, ...files.kept()]);
    if (used.length < wanted.length) lacking++;
    if (used.every((recording) => cassette.includes(recording))) continue;
    // The baseline is about to change, so whatever is displaced is kept.
    const around = { name, saved: new Map(), handedIn: () => [], isAccepted: () => true };
    await files.settle({ used, forCassette: true }, around);
  }
  if (lacking === 0) return [];
  return [
    `The cassettes of ${plural(lacking, 'contract')} lack recordings that their shards used. Copy each shard's state folder over this one, and merge again.`,
  ];
}

/** A report names no recording for a trial that called services and no model. */
function unnamed(layout: StateLayout, { id, trials, services }: ContractReport): Wanted[] {
  const indexes = trials.flatMap(({ index, recording }) => (recording ? [] : index));
  if (!services || indexes.length === 0) return [];
  return new ContractFiles(layout, id)
    .unwritten()
    .filter(({ index, tracks }) => indexes.includes(index) && !tracks[AGENT_TRACK]?.length)
    .map((it) => ({ id: it.id, revision: revisionOf(it) }));
}

/** Moves the cassettes that renamed contracts have left behind into the local folder. */
export async function retireOldCassettes(layout: StateLayout, report: Report): Promise<void> {
  const checked = report.contracts.filter(wasChecked);
  const formerIds = new Set(checked.map(({ formerId }) => formerId));
  // Where a disk ignores case, an old id and a new one may be the same file.
  const present = new Set(report.contracts.map(({ id }) => id.toLowerCase()));
  const used = new Set(checked.flatMap(({ trials }) => trials.map((it) => it.recording?.id)));
  for (const id of storedIds(layout)) {
    // A run of part of the suite cannot tell which other contracts are gone.
    if (present.has(id.toLowerCase()) || (isFiltered(report.run) && !formerIds.has(id))) continue;
    const files = new ContractFiles(layout, id);
    const hasMoved = (recording: Recording): boolean => formerIds.has(id) || used.has(recording.id);
    if (recordingsIn(files.path).some(hasMoved)) await files.retire();
  }
}
