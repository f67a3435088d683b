import { join } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { committedBaseline, fetchBase, fetchCommit } from '../github/base-commit.ts';
import { adoptEarlierRecordings, adoptRecordings } from './adopt.ts';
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

const WAY_OUT =
  'Re-run the job once that is mended, or set no-regression to check the contracts alone.';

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
  /** Why a baseline that may exist was not read. Such a run neither passes nor updates. */
  unread: string[];
  /** This is a re-run that could not read what its earlier attempts recorded. */
  lacksEarlierTrials: boolean;
}

export async function gatherState(
  job: SpecJob,
  shards: readonly ShardResult[] | null,
): Promise<State> {
  const checkout = listStateFiles(job.paths.stateDir, [job.paths.cassettes, job.paths.baseline]);
  const unread: string[] = [];
  const readBaseline = async <T>(where: string, read: () => T | Promise<T>): Promise<T | null> => {
    try {
      return await read();
    } catch (thrown) {
      const problem = `${where} could not be read: ${messageOf(thrown).replace(/\.$/, '')}.`;
      if (job.inputs.noRegression) job.notes.warn(problem);
      else unread.push(`${problem} ${WAY_OUT}`);
      return null;
    }
  };
  const { trigger } = job.run;
  // The checkout's baseline never stands in for the base's.
  const base =
    'baseSha' in trigger
      ? ((await readBaseline('The base branch', () => readBase(job, trigger.baseSha, checkout))) ??
        NO_BASE)
      : null;
  const cachedAccepted =
    job.inputs.storage === 'cache'
      ? await readBaseline('The cached baseline', () => restoreAccepted(job))
      : null;
  const withAccepted = (files: StateFiles): StateFiles =>
    applyLayer(files, cachedAccepted, (_name, untouched) => untouched);

  const accepted = withAccepted(checkout);
  const restored = await job.notes.survive('Cached recordings were not used', async () => ({
    archive: shards ? null : await restoreRecordings(job),
  }));
  const cachedRecordings = restored?.archive ?? null;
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
    unread,
    lacksEarlierTrials: restored === null && job.run.attempt > 1 && replays(job),
  };
}

interface Base {
  baseline: StateFiles;
  /** Null when the base could not be fetched. */
  brought: ReadonlySet<string> | null;
}

const NO_BASE: Base = { baseline: new Map(), brought: null };

function readBase(job: SpecJob, baseSha: string, checkout: StateFiles): Base {
  const { git, run, paths } = job;
  if (!git) {
    // A repository that commits no baseline needs no git.
    if (job.inputs.storage === 'cache' && ![...checkout.keys()].some(paths.inBaseline))
      return NO_BASE;
    throw new Error(job.gitProblem);
  }
  const commit = fetchBase(git, { baseSha, headSha: run.commit });
  return {
    baseline: committedBaseline(job, git, commit),
    brought: cassettesChangedSince(job, commit),
  };
}

function replays({ inputs: { mode } }: SpecJob): boolean {
  return mode !== 'record' && mode !== 'live';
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

  const adopts = replays(job) && !isRerun;
  const earlier = adopts ? await adoptEarlierRecordings(job) : [];
  const hasLayers = cached !== null || earlier.length > 0;
  const pushed = hasLayers && !base && !isRerun ? await pushedCassettes(job) : null;

  let files = accepted;
  if (cached) {
    files = applyLayer(files, cached, (name, untouched) => {
      const wins = base?.brought ? untouched || !base.brought.has(name) : untouched;
      return wins && !pushed?.has(name) && usable(cached, name);
    });
  }
  for (const archive of earlier) {
    files = applyLayer(files, archive, (name) => {
      const untouched = archive.replaced[name] === (accepted.get(name)?.hash ?? null);
      return untouched && !pushed?.has(name) && usable(archive, name);
    });
  }
  const adopted = adopts ? await adoptRecordings(job) : null;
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
