import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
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

/**
 * The start of a series of keys. Two kinds never share one: a run's own scope is searched
 * first, so a pull request's recordings would otherwise hide the base branch's accepted state.
 */
export function keyPrefix(kind: 'accepted' | 'recordings' | 'drops', identity: unknown[]): string {
  return `agent-spec-${kind}-${hashOf(identity)}-`;
}

/** The newest entry under the first prefix that has one. The toolkit warns of an outage itself. */
export async function restoreArchive(
  job: Job,
  prefixes: [string, ...string[]],
  folders: readonly string[],
): Promise<StateArchive | null> {
  const cache = await import('@actions/cache');
  if (!cache.isFeatureAvailable()) return null;
  const dir = job.scratch('cache');
  const key = await asWorkspace(dir, () =>
    cache.restoreCache([CACHED_FOLDER], prefixes[0], [...new Set(prefixes)], {}, ACROSS_SYSTEMS),
  );
  return key === undefined ? null : readArchive(join(dir, CACHED_FOLDER), folders);
}

/** Throws unless the entry was stored. */
export async function saveArchive(job: Job, prefix: string, layer: ArchivedLayer): Promise<void> {
  const cache = await import('@actions/cache');
  if (!cache.isFeatureAvailable()) throw new Error('this runner has no cache service.');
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
