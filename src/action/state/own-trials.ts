// A file holds trials of several draws: a contract that fails early leaves its later trials as they
// were, and a pull request's files start as copies of the base branch's. So the order of files cannot
// put a pull request's own trials first. Its cache entry lists them, and they go first one by one.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { formatCassette, readCassette } from '../../recording/format/cassette-file.ts';
import { recordingsIn } from '../../recording/store/local-folder.ts';
import { type Recording, revisionOf } from '../../recording/store/recording-store.ts';
import type { Candidates } from './candidates.ts';
import type { SpecJob } from './spec-paths.ts';
import { allFilesOf, type StateArchive } from './state-archive.ts';
import {
  pickFiles,
  stateFile,
  type StateFile,
  type StateFiles,
  versionsOf,
} from './state-files.ts';

export interface OwnTrials {
  /** Those that earlier runs of the pull request paid for, and that it still has. */
  drawn: string[];
  /** All that this run was given, so that any other trial is its own. */
  given: StateFiles[];
}

/** A new answer of the judge makes a trial the pull request's own too. */
const keyOf = (recording: Recording): string =>
  [recording.id, revisionOf(recording)].filter(Boolean).join('-');

/**
 * Puts the trials that a pull request paid for before all others, whatever their verdict, so that a
 * luckier draw of the base branch cannot replace them. Cassettes that `stay` keep their order.
 */
export function withOwnTrialsFirst(
  job: SpecJob,
  candidates: Candidates,
  archives: (StateArchive | null)[],
  stays: (name: string) => boolean,
): Candidates & { own: OwnTrials } {
  const listed = new Set(archives.flatMap((archive) => archive?.drawn ?? []));
  const isOwn = (recording: Recording): boolean => listed.has(keyOf(recording));
  const drawn = new Set<string>();
  const first = new Map(candidates.first);
  const ahead: StateFiles[] = [];

  for (const [name, versions] of versionsOf(archives.flatMap(allFilesOf))) {
    const redrawn = new Set(candidates.redrawn.flatMap((byName) => byName[name] ?? []));
    const newest = new Map<number, Recording>();
    for (const file of versions) {
      const all = recordingsIn(file.path);
      const own = all.filter((each) => isOwn(each) && !redrawn.has(each.id));
      for (const each of own) {
        drawn.add(keyOf(each));
        if (!newest.has(each.index)) newest.set(each.index, each);
      }
      if (own.length === 0 || stays(name)) continue;
      ahead.push(
        new Map([[name, own.length < all.length ? copyWith(job, name, file, own) : file]]),
      );
    }

    const cassette = first.get(name);
    if (!cassette || stays(name)) continue;
    const before = recordingsIn(cassette.path);
    const trials = before.map((each) => (isOwn(each) ? each : (newest.get(each.index) ?? each)));
    if (trials.some((each, at) => each !== before[at])) {
      first.set(name, copyWith(job, name, cassette, trials));
    }
  }

  const given = [candidates.first, ...candidates.further];
  const further = [...ahead, cassettesOf(job, candidates.first), ...candidates.further];
  return { ...candidates, first, further, own: { drawn: [...drawn], given } };
}

/** The pull request's own trials, with those that this run has added to `final`. */
export function drawnAfter(job: SpecJob, { drawn, given }: OwnTrials, final: StateFiles): string[] {
  const keysIn = (files: StateFile[]): string[] =>
    files.flatMap(({ path }) => recordingsIn(path).map(keyOf));
  const changed = [...versionsOf([final], given)].filter(([, files]) => files.length > 0);
  if (changed.length === 0) return drawn;
  const names = new Set(changed.map(([name]) => name));
  // A renamed contract's trials come from a name that has left the suite.
  const sources = [...versionsOf(given.map((files) => cassettesOf(job, files)))].filter(
    ([name]) => names.has(name) || !job.paths.uses(name),
  );
  const known = new Set(sources.flatMap(([, files]) => keysIn(files)));
  const added = changed.flatMap(([, files]) => keysIn(files)).filter((key) => !known.has(key));
  return [...drawn, ...added];
}

function cassettesOf({ paths }: SpecJob, files: StateFiles): StateFiles {
  return pickFiles(files, (name) => !paths.inBaseline(name));
}

function copyWith(job: SpecJob, name: string, file: StateFile, trials: Recording[]): StateFile {
  const contract = readCassette(file.path)?.contract ?? '';
  const path = join(job.scratch('own'), basename(name));
  writeFileSync(path, formatCassette({ contract, trials }));
  return stateFile(path);
}
