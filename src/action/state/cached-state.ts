import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../base/errors.ts';
import { hashOf } from '../../base/json.ts';
import { readCassette } from '../../recording/format/cassette-file.ts';
import { keyPrefix, requireCacheService, restoreArchive, saveArchive } from '../github/cache.ts';
import { type Job, ownBranch } from '../job.ts';
import type { SpecJob } from './spec-paths.ts';
import { type Displaced, displacedContent, type StateArchive } from './state-archive.ts';
import { isEmpty, type Layer } from './state-files.ts';

/** What earlier runs of this pull request or branch recorded: this very commit's, or else the latest. */
export function restoreRecordings(
  job: SpecJob,
  series = seriesOf(job),
): Promise<StateArchive | null> {
  return restoreArchive(job, recordingPrefixes(job, series), [job.paths.cassettes]);
}

/** A merge step caches what all its shards recorded, under a key that any number of shards can find. */
export function shardsSeries({ spec, paths, inputs }: SpecJob): string {
  return hashOf(['shards', spec, paths.overrides, inputs.artifactName]);
}

function seriesOf(job: SpecJob): string {
  return job.inputs.merge ? shardsSeries(job) : job.leg;
}

/** Caches a run's new recordings, whatever its verdict, so that re-running cannot turn a failure into a pass. */
export async function saveRecordings(
  job: SpecJob,
  layer: Layer & Displaced & Pick<StateArchive, 'drawn'>,
  cached: StateArchive | null,
): Promise<void> {
  const unchanged = cached !== null && isDeepStrictEqual(contentOf(cached), contentOf(layer));
  // Each commit gets its own entry, or re-running it later would find a later commit's recordings.
  if (isEmpty(layer) ? !cached || unchanged : unchanged && cached.commit === job.run.commit) return;
  await job.notes.survive('The new recordings were not cached, so the next run pays again', () =>
    saveArchive(job, recordingPrefixes(job, seriesOf(job))[0], layer),
  );
}

/** Nobody can mend a file in the cache or in an artifact, so a damaged one must not stop the run. */
export function isReadable(job: Job, layer: Layer, name: string): boolean {
  const file = layer.files.get(name);
  try {
    return file !== undefined && readCassette(file.path) !== null;
  } catch (thrown) {
    const reason = messageOf(thrown).replace(/^.*?\.json: /, '');
    job.notes.warn(`An earlier run's ${name} was not used: ${reason}`);
    return false;
  }
}

function contentOf(layer: Layer & Displaced): unknown {
  const changes = Object.entries(layer.replaced).map(
    ([name, below]) => `${name} ${below} ${layer.files.get(name)?.hash}`,
  );
  return [changes.sort(), displacedContent(layer)];
}

function recordingPrefixes(job: Job, series: string): [string, string] {
  const { trigger, commit } = job.run;
  const line = trigger.kind === 'pull-request' ? trigger.number : (ownBranch(job) ?? job.git?.head);
  const prefix = keyPrefix('recordings', [series, line]);
  return [`${prefix}${commit}-`, prefix];
}

/** The run's branch or base branch, and the default branch, whose state stands in for theirs. */
export function branchesToRead({ run }: Job): [string | null, string | null] {
  const { trigger, defaultBranch } = run;
  const own = trigger.kind === 'branch' ? trigger.branch : defaultBranch;
  return ['baseBranch' in trigger ? trigger.baseBranch : own, defaultBranch];
}

/** For `storage: cache`. */
export async function restoreAccepted(job: SpecJob): Promise<StateArchive | null> {
  await requireCacheService();
  const [branch, fallback] = branchesToRead(job);
  return restoreArchive(
    job,
    [acceptedPrefix(job, branch), acceptedPrefix(job, fallback)],
    [job.paths.cassettes, job.paths.baseline],
  );
}

/** The key names no job or matrix leg, since one job saves the baseline and others read it. */
export function acceptedPrefix(job: SpecJob, branch: string | null): string {
  return keyPrefix('accepted', [job.spec, job.paths.overrides.agent, branch]);
}
