import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { LocalFolder, recordingsIn } from '../../recording/store/local-folder.ts';
import type { SpecJob } from './spec-paths.ts';
import type { Displaced } from './state-archive.ts';
import { type StateFiles, versionsOf } from './state-files.ts';

const MOST_REDRAWN_IDS = 500;

export interface Candidates {
  /** Each contract's cassette for this run. */
  first: StateFiles;
  /** Other versions of those files, and those of former contracts, in the order in which they are tried. */
  further: StateFiles[];
  /** Whether somebody deleted this cassette, to draw again. */
  isDeleted(name: string): boolean;
  redrawn: Displaced['redrawn'][];
}

/**
 * Puts the further candidates into the local folder of the state folder `dir`. There the engine
 * tries them as it does on a laptop, lends them to a renamed contract, and finds them by id.
 */
export async function stockCandidates(job: SpecJob, dir: string, from: Candidates): Promise<void> {
  for (const [name, versions] of versionsOf(from.further, [from.first])) {
    const local = localFolder(job, dir, name);
    // The last to be added is tried first.
    for (const { path } of versions.toReversed()) {
      await local.add('displaced', readFileSync(path, 'utf8'));
    }
    const deleted = from.isDeleted(name) ? versions.flatMap(({ path }) => recordingsIn(path)) : [];
    const earlier = from.redrawn.flatMap((byName) => byName[name] ?? []);
    await local.note({ redrawn: [...earlier, ...deleted.map(({ id }) => id)] });
  }
}

/** For each cassette, the recordings that a new draw has replaced, in this run or before it. */
export function redrawnIn(job: SpecJob, dir: string, files: StateFiles): Displaced['redrawn'] {
  return Object.fromEntries(
    [...files.keys()].flatMap((name) => {
      const { redrawn } = localFolder(job, dir, name).notes();
      return redrawn.length > 0 ? [[name, redrawn.slice(-MOST_REDRAWN_IDS).sort()]] : [];
    }),
  );
}

function localFolder({ paths }: SpecJob, dir: string, name: string): LocalFolder {
  return new LocalFolder(paths.layoutIn(dir), basename(name, '.json'));
}
