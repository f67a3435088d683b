import { isDeepStrictEqual } from 'node:util';
import { acceptedIn } from '../../engine/suite/open-store.ts';
import { recordingsIn } from '../../recording/store/local-folder.ts';
import { keyPrefix, restoreArchive, saveArchive } from '../github/cache.ts';
import { branchesToRead } from './cached-state.ts';
import { redrawnIn } from './candidates.ts';
import type { State } from './gather-state.ts';
import type { SpecJob } from './spec-paths.ts';
import { type Displaced, displacedContent, type StateArchive } from './state-archive.ts';
import { pickFiles, type StateFile, type StateFiles, versionsOf } from './state-files.ts';

/** How many versions of a cassette are kept. Every run downloads its base branch's. */
const MOST_OF_A_RUN = 10;
const MOST_OF_A_BRANCH = 6;

/** What this pull request or branch recorded before, and has no more in `final`. */
export function displacedByRun(job: SpecJob, state: State, final: StateFiles): Displaced {
  const { own } = state.cached;
  const versions = versionsOf(own ? [own.files, ...own.displaced] : [], [
    pickFiles(final, job.paths.uses),
  ]);
  return {
    displaced: inGenerations(versions, (files) => files.slice(0, MOST_OF_A_RUN)),
    redrawn: redrawnIn(job, state.dir, final),
  };
}

/** The cassettes that the run's base branch, or its own, has had. */
export function restorePast(job: SpecJob): Promise<StateArchive | null> {
  const [branch, fallback] = branchesToRead(job);
  const prefixes: [string, string] = [pastPrefix(job, branch), pastPrefix(job, fallback)];
  return restoreArchive(job, prefixes, [job.paths.cassettes]);
}

/**
 * After an update, caches the branch's cassettes with their earlier versions, so that a revert is
 * free. While the branch is red, the baseline's recordings are to be found only here.
 */
export async function savePast(
  job: SpecJob,
  { state, final, branch }: { state: State; final: StateFiles; branch: string },
): Promise<void> {
  const { past, isWhole } = state.cached;
  // A new entry would hide the one that could not be read.
  if (!isWhole) return;
  const { uses, inBaseline, layoutIn } = job.paths;
  const present = pickFiles(final, uses);
  const before = past?.displaced ?? [];
  const redrawn = redrawnIn(job, state.dir, present);
  const next = displacedContent({ displaced: [present], redrawn });
  const newest = {
    displaced: [pickFiles(before[0] ?? new Map(), uses)],
    redrawn: past?.redrawn ?? {},
  };
  if (isDeepStrictEqual(next, displacedContent(newest))) return;

  const isAccepted = acceptedIn(layoutIn(state.dir).baselineDir);
  const accepted = pickFiles(state.accepted, (name) => !inBaseline(name));
  const displaced = inGenerations(versionsOf([present, accepted, ...before]), (files, name) => {
    // A former contract's files move back one place each time, until none is left.
    const age = uses(name) ? 0 : before.findIndex((generation) => generation.has(name)) + 1;
    const all = [...Array<undefined>(age), ...files];
    return [...all.slice(0, MOST_OF_A_BRANCH), ...holding(isAccepted, all.slice(MOST_OF_A_BRANCH))];
  });
  await job.notes.survive('The earlier cassettes were not cached, so a revert pays again', () =>
    saveArchive(job, pastPrefix(job, branch), {
      files: new Map(),
      replaced: {},
      displaced,
      redrawn,
    }),
  );
}

/** Enough of the files to hold every wanted recording that any of them has. */
function holding(isWanted: (id: string) => boolean, files: (StateFile | undefined)[]): StateFile[] {
  const held = new Set<string>();
  // An older file holds a whole draw, of which the newer ones have kept a part.
  const needed = files.toReversed().filter((file): file is StateFile => {
    const ids = file ? recordingsIn(file.path).map(({ id }) => id) : [];
    const fresh = ids.filter((id) => isWanted(id) && !held.has(id));
    for (const id of fresh) held.add(id);
    return fresh.length > 0;
  });
  return needed.reverse();
}

function pastPrefix(job: SpecJob, branch: string | null): string {
  return keyPrefix('past', [job.spec, job.paths.overrides, branch]);
}

/** The first of each name's chosen files, then the second of each, and so on. */
function inGenerations(
  versions: ReadonlyMap<string, StateFile[]>,
  choose: (files: StateFile[], name: string) => (StateFile | undefined)[],
): StateFiles[] {
  const generations: Map<string, StateFile>[] = [];
  for (const [name, files] of versions) {
    for (const [at, file] of choose(files, name).entries()) {
      generations[at] ??= new Map();
      if (file) generations[at].set(name, file);
    }
  }
  return generations;
}
