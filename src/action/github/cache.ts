import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { divertWrites } from '../../base/divert-writes.ts';
import { hashOf } from '../../base/json.ts';
import type { Job } from '../job.ts';
import {
  type ArchivedLayer,
  type StateArchive,
  readArchive,
  writeArchive,
} from '../state/state-archive.ts';

/** The toolkit hashes this string into an entry's version, so it must be the same on every runner. */
const CACHED_FOLDER = 'agent-spec';
const ACROSS_SYSTEMS = true;
const RESTORE_FAILED = /^(?:::(?:warning|error)::Failed to restore|Cache restore skipped): (.*)/;

/**
 * The start of a series of keys. Two kinds never share one: a run's own scope is searched
 * first, so a pull request's recordings would otherwise hide the base branch's accepted state.
 */
export function keyPrefix(
  kind: 'accepted' | 'recordings' | 'past' | 'drops' | 'bisect',
  identity: unknown[],
): string {
  return `agent-spec-${kind}-${hashOf(identity)}-`;
}

/** The newest entry under the first prefix that has one. Throws if the service fails. */
export async function restoreArchive(
  job: Job,
  prefixes: [string, ...string[]],
  folders: readonly string[],
): Promise<StateArchive | null> {
  const cache = await import('@actions/cache');
  if (!cache.isFeatureAvailable()) return null;
  const dir = job.scratch('cache');
  const key = await asWorkspace(dir, () =>
    throwingFailures(() =>
      cache.restoreCache([CACHED_FOLDER], prefixes[0], [...new Set(prefixes)], {}, ACROSS_SYSTEMS),
    ),
  );
  return key === undefined ? null : readArchive(join(dir, CACHED_FOLDER), folders);
}

/** The toolkit answers an outage as it does a miss, and tells them apart only in the log. */
async function throwingFailures<T>(restore: () => Promise<T>): Promise<T> {
  let failure: string | undefined;
  const undo = divertWrites(process.stdout, () => (chunk, write) => {
    const reason = RESTORE_FAILED.exec(String(chunk))?.[1];
    if (reason === undefined) write(String(chunk));
    else failure = reason;
  });
  const result = await restore().finally(undo);
  if (failure !== undefined) throw new Error(failure);
  return result;
}

/** Throws unless the entry was stored. */
export async function saveArchive(job: Job, prefix: string, layer: ArchivedLayer): Promise<void> {
  const cache = await import('@actions/cache');
  await requireCacheService();
  const dir = job.scratch('cache');
  mkdirSync(join(dir, CACHED_FOLDER));
  writeArchive(job, join(dir, CACHED_FOLDER), layer);
  // An entry cannot be changed, so even a re-run of one commit needs a new key.
  const key = `${prefix}${randomUUID().slice(0, 8)}`;
  const id = await asWorkspace(dir, () =>
    cache.saveCache([CACHED_FOLDER], key, {}, ACROSS_SYSTEMS),
  );
  if (id === -1) throw new Error('the cache service did not take the entry.');
}

export async function requireCacheService(): Promise<void> {
  const cache = await import('@actions/cache');
  if (!cache.isFeatureAvailable()) throw new Error('this runner has no cache service.');
}

/** The toolkit packs and unpacks in the workspace, where a pull request's own files could mix in. */
async function asWorkspace<T>(dir: string, work: () => Promise<T>): Promise<T> {
  const [cwd, workspace = cwd] = [process.cwd(), process.env.GITHUB_WORKSPACE];
  process.chdir(dir);
  process.env.GITHUB_WORKSPACE = dir;
  try {
    return await work();
  } finally {
    process.chdir(cwd);
    process.env.GITHUB_WORKSPACE = workspace;
  }
}
