import { join } from 'node:path';
import { committedBaseline, fetchBase, fetchCommit } from '../github/base-commit.ts';
import { adoptRecordings } from './adopt.ts';
import { isReadable, restoreAccepted, restoreRecordings } from './cached-state.ts';
import type { ShardResult } from './shards.ts';
import type { SpecJob } from './spec-paths.ts';
import { type StateArchive, archivedFiles } from './state-archive.ts';
import {
  applyLayer,
  copyStateFiles,
  listStateFiles,
  pickFiles,
  type StateFiles,
} from './state-files.ts';

/** What a run starts from. The checkout is only read. */
export interface State {
  /** The state folder that the engine works in. */
  dir: string;
  /** For a pull request or a merge group, a state folder with the base branch's baseline. */
  baselineFrom: string | undefined;
  /** The baseline that the run is compared with. */
  compared: StateFiles;
  checkout: StateFiles;
  /** The checkout's files, with the accepted state from the cache over them. */
  accepted: StateFiles;
  cachedAccepted: StateArchive | null;
  cachedRecordings: StateArchive | null;
  /** The cassettes that the pull request itself adds, changes or deletes. */
  brought: ReadonlySet<string>;
}

export async function gatherState(
  job: SpecJob,
  shards: readonly ShardResult[] | null,
): Promise<State> {
  const checkout = listStateFiles(job.paths.stateDir, [job.paths.cassettes, job.paths.baseline]);
  const base = await readBase(job);
  const cachedAccepted = job.inputs.storage === 'cache' ? await restoreAccepted(job) : null;
  const withAccepted = (files: StateFiles): StateFiles =>
    applyLayer(files, cachedAccepted, (_name, untouched) => untouched);

  const accepted = withAccepted(checkout);
  const cachedRecordings = shards ? null : await restoreRecordings(job);
  const files = shards
    ? new Map([
        ...accepted,
        ...shards.flatMap(({ dir }) => [...archivedFiles(dir, [job.paths.cassettes])]),
      ])
    : await withRecordings(job, accepted, cachedRecordings, base);

  const dir = job.scratch('state');
  copyStateFiles(files, dir);
  const compared = pickFiles(base ? withAccepted(base.baseline) : accepted, job.paths.inBaseline);
  const baselineFrom = base ? job.scratch('baseline') : undefined;
  if (baselineFrom) copyStateFiles(compared, baselineFrom);
  return {
    dir,
    baselineFrom,
    compared,
    checkout,
    accepted,
    cachedAccepted,
    cachedRecordings,
    brought: base?.brought ?? new Set(),
  };
}

interface Base {
  baseline: StateFiles;
  /** Null when the base could not be fetched. */
  brought: ReadonlySet<string> | null;
}

/** Null unless the run is for a pull request. The checkout's baseline never stands in for the base's. */
async function readBase(job: SpecJob): Promise<Base | null> {
  const { git, run } = job;
  if (!('baseSha' in run.trigger)) return null;
  const { baseSha } = run.trigger;
  const base = await job.notes.survive(
    'The base branch could not be read, so nothing committed there was compared',
    () => {
      if (!git) throw new Error('the workspace is not a git checkout.');
      const commit = fetchBase(git, { baseSha, headSha: run.commit });
      return {
        baseline: committedBaseline(job, git, commit),
        brought: cassettesChangedSince(job, commit),
      };
    },
  );
  return base ?? { baseline: new Map(), brought: null };
}

/**
 * Lays earlier runs' recordings over the accepted ones. A cassette that somebody commits or deletes
 * wins over a recording made before that. One that only came with a newer base branch does not: the
 * pull request's trials would run live again, and could end differently.
 */
async function withRecordings(
  job: SpecJob,
  accepted: StateFiles,
  cached: StateArchive | null,
  base: Base | null,
): Promise<StateFiles> {
  const usable = (layer: StateArchive, name: string): boolean =>
    job.paths.uses(name) && isReadable(job, layer, name);
  const isRerun = cached?.commit === job.run.commit;

  let files = accepted;
  if (cached) {
    const pushed = base || isRerun ? null : await pushedCassettes(job);
    files = applyLayer(files, cached, (name, untouched) => {
      const wins = base?.brought ? untouched || !base.brought.has(name) : untouched;
      return wins && !pushed?.has(name) && usable(cached, name);
    });
  }
  const replays = job.inputs.mode !== 'record' && job.inputs.mode !== 'live';
  const adopted = replays && !isRerun ? await adoptRecordings(job) : null;
  return adopted ? applyLayer(files, adopted, (name) => usable(adopted, name)) : files;
}

/** Hashes alone miss a push that undoes our own commit, such as one that deletes a cassette. */
async function pushedCassettes(job: SpecJob): Promise<ReadonlySet<string> | null> {
  const { git, run } = job;
  const before = run.trigger.kind === 'branch' ? run.trigger.before : null;
  if (!git || !before) return null;
  return job.notes.survive('The commit before this push could not be read', () =>
    cassettesChangedSince(job, fetchCommit(git, before)),
  );
}

function cassettesChangedSince({ git, paths }: SpecJob, commit: string): Set<string> {
  const folder = join(paths.stateDir, paths.cassettes);
  const names = [...(git?.changedFiles(commit, git.head, folder) ?? [])];
  return new Set(names.map((name) => `${paths.cassettes}/${name}`));
}
