import { messageOf } from '../../base/errors.ts';
import { START_UP } from '../../recording/store/recording-store.ts';
import { committedFiles, fetchBase } from '../github/base-commit.ts';
import { restoreAccepted, restoreRecordings, shardsSeries } from './cached-state.ts';
import { stockCandidates } from './candidates.ts';
import { cassettesChangedSince, chooseRecordings, replays } from './choose-recordings.ts';
import { restorePast } from './displaced.ts';
import { type OwnTrials, withOwnTrialsFirst } from './own-trials.ts';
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
  cached: Cached;
  /** For a pull request or a merge group. */
  ownTrials: OwnTrials | undefined;
  /** The cassettes that the pull request itself adds, changes or deletes. */
  brought: ReadonlySet<string>;
  /** Why a baseline that may exist was not read. Such a run neither passes nor updates. */
  unread: string[];
  /** This is a re-run that could not read what its earlier attempts recorded. */
  lacksEarlierTrials: boolean;
}

interface Cached {
  /** What this pull request or branch recorded, in this step and matrix leg. */
  own: StateArchive | null;
  /** For a shard, the same from all shards, however many there were. */
  ofShards: StateArchive | null;
  /** The cassettes that the base branch has had. */
  past: StateArchive | null;
  /** False if one of them could not be read. */
  isWhole: boolean;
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
  const cached: Cached = { own: null, ofShards: null, past: null, isWhole: false };
  let hasOwn = false;
  await job.notes.survive('Cached recordings were not used', async () => {
    cached.own = await restoreRecordings(job);
    hasOwn = true;
    if (job.inputs.shard) cached.ofShards = await restoreRecordings(job, shardsSeries(job));
    cached.past = await restorePast(job);
    cached.isWhole = true;
  });

  const dir = job.scratch('state');
  const gathered = { checkout, accepted, cachedAccepted, cached };
  const chosen = await chooseRecordings(job, gathered, base);
  const stays = (name: string): boolean =>
    shards !== null || !replays(job) || base?.brought?.has(name) === true;
  const ofPull = base && withOwnTrialsFirst(job, chosen, [cached.own, cached.ofShards], stays);
  const candidates = ofPull ?? chosen;
  const ofShards = (shards ?? []).map((shard) => archivedFiles(shard.dir, [job.paths.cassettes]));
  const first = shards
    ? new Map([accepted, ...ofShards].flatMap((it) => [...it]))
    : candidates.first;
  // Every shard has this one cassette, and each may have used other starts.
  const startUp = job.paths.cassetteOf(START_UP);
  const further = [
    ...ofShards.map((files) => pickFiles(files, (name) => name === startUp)),
    ...candidates.further,
  ];
  copyStateFiles(first, dir);
  await stockCandidates(job, dir, { ...candidates, first, further });
  const compared = pickFiles(base ? withAccepted(base.baseline) : accepted, job.paths.inBaseline);
  const baselineFrom = base ? job.scratch('baseline') : undefined;
  if (baselineFrom) copyStateFiles(compared, baselineFrom);
  return {
    dir,
    baselineFrom,
    compared,
    ...gathered,
    ownTrials: ofPull?.own,
    brought: base?.brought ?? new Set(),
    unread,
    lacksEarlierTrials: !hasOwn && !shards && job.run.attempt > 1 && replays(job),
  };
}

export interface Base {
  baseline: StateFiles;
  /** Read only if the pull request has others. */
  cassettes: StateFiles;
  /** Null when the base could not be fetched. */
  brought: ReadonlySet<string> | null;
}

const NO_BASE: Base = { baseline: new Map(), cassettes: new Map(), brought: null };

function readBase(job: SpecJob, baseSha: string, checkout: StateFiles): Base {
  const { git, run, paths } = job;
  if (!git) {
    // A repository that commits no baseline needs no git.
    if (job.inputs.storage === 'cache' && ![...checkout.keys()].some(paths.inBaseline))
      return NO_BASE;
    throw new Error(job.gitProblem);
  }
  const commit = fetchBase(git, { baseSha, headSha: run.commit });
  const brought = cassettesChangedSince(job, commit);
  return {
    baseline: committedFiles(job, git, commit, paths.baseline),
    cassettes: brought.size > 0 ? committedFiles(job, git, commit, paths.cassettes) : new Map(),
    brought,
  };
}
