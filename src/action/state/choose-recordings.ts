import { join } from 'node:path';
import { fetchCommit } from '../github/base-commit.ts';
import { adoptEarlierRecordings, adoptRecordings } from './adopt.ts';
import { isReadable } from './cached-state.ts';
import type { Candidates } from './candidates.ts';
import type { Base, State } from './gather-state.ts';
import type { SpecJob } from './spec-paths.ts';
import { allFilesOf, type StateArchive } from './state-archive.ts';
import { applyLayer, pickFiles, type StateFiles } from './state-files.ts';

type Gathered = Pick<State, 'checkout' | 'accepted' | 'cachedAccepted' | 'cached'>;

export function replays({ inputs: { mode } }: SpecJob): boolean {
  return mode !== 'record' && mode !== 'live';
}

/**
 * Lays earlier runs' recordings over the accepted ones; whatever loses is a further candidate. A
 * cassette that somebody commits or deletes wins over a recording made before that. One that only
 * came with a newer base branch does not, since its trials could end otherwise than the pull request's.
 */
export async function chooseRecordings(
  job: SpecJob,
  { checkout, accepted, cachedAccepted, cached: { own, ofShards, past } }: Gathered,
  base: Base | null,
): Promise<Candidates> {
  const { uses, inBaseline } = job.paths;
  const isRerun = own?.commit === job.run.commit;

  // Each shard has adopted for itself.
  const adopts = replays(job) && !isRerun && !job.inputs.merge;
  const earlier = adopts ? await adoptEarlierRecordings(job) : [];
  const hasLayers = [own, ofShards, past, ...earlier].some(Boolean);
  const pushed = hasLayers && !base && !isRerun ? await pushedCassettes(job) : null;
  const adopted = adopts ? await adoptRecordings(job) : null;

  let first = accepted;
  const below: StateFiles[] = [];
  const lay = (layer: StateArchive | null, wins: Parameters<typeof applyLayer>[2]): void => {
    if (!layer) return;
    below.unshift(first);
    first = applyLayer(first, layer, (name, as) => wins(name, as) && isReadable(job, layer, name));
  };
  lay(
    own,
    (name, untouched) => !pushed?.has(name) && (untouched || base?.brought?.has(name) === false),
  );
  for (const archive of earlier) {
    lay(
      archive,
      (name) => !pushed?.has(name) && archive.replaced[name] === (accepted.get(name)?.hash ?? null),
    );
  }
  lay(adopted, () => true);

  const ours = [own, ofShards].flatMap(allFilesOf);
  const brought = pickFiles(checkout, (name) => base?.brought?.has(name) === true);
  const further = [
    // An edit that is made again gets the pull request's own trials again, red or green.
    ...(base ? [brought, ...ours] : []),
    ...below,
    ...[adopted, ...earlier.toReversed()].flatMap(allFilesOf),
    ...ours,
    ...allFilesOf(cachedAccepted),
    checkout,
    ...(base ? [base.cassettes] : []),
    ...allFilesOf(past),
  ];
  const isDrawn = (name: string): boolean => first.has(name) || ofShards?.replaced[name] === null;
  // One that went with a rename, before the last update, is not missed when the name comes back.
  const isMissed = (name: string): boolean =>
    base?.brought?.has(name) ??
    (past?.displaced[0]?.has(name) === true || typeof own?.replaced[name] === 'string');
  return {
    first,
    further: further.map((files) => pickFiles(files, (name) => !inBaseline(name))),
    isDeleted: (name) =>
      uses(name) &&
      !accepted.has(name) &&
      (pushed?.has(name) === true || (!isDrawn(name) && isMissed(name))),
    redrawn: [past, ofShards, own].map((archive) => archive?.redrawn ?? {}),
  };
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

export function cassettesChangedSince({ git, paths }: SpecJob, commit: string): Set<string> {
  const folder = join(paths.stateDir, paths.cassettes);
  const names = [...(git?.changedFiles(commit, git.head, folder) ?? [])];
  return new Set(names.map((name) => `${paths.cassettes}/${name}`));
}
