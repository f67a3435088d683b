import { join } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import type { Git } from '../github/git.ts';
import type { SpecJob } from './spec-paths.ts';
import type { Layer } from './state-files.ts';

const BOT_NAME = 'github-actions[bot]';
const BOT_EMAIL = '41898282+github-actions[bot]@users.noreply.github.com';
const MOST_PUSHES = 5;

export interface StateCommit {
  /** What is to change in the state folder. */
  layer: Layer;
  message: string;
  /** The branch that was tested, and the one to push to. */
  branch: string;
  destination: string;
}

export interface Pushed {
  /** Null when the branch has these files already. */
  commit: string | null;
  /** Files that a later commit changed, which were left as it has them. */
  outdated: string[];
}

/** Commits on top of the branch as it is now, and pushes without force. Throws unless that worked. */
export function pushState(job: SpecJob, git: Git, change: StateCommit): Pushed {
  const blobs = storeBlobs(git, change.layer);
  let lastHeads = '';
  let refusal: unknown;
  for (let count = 0; count < MOST_PUSHES; count++) {
    const tip = fetchBranch(git, change.branch);
    if (!tip || !git.succeeds(['merge-base', '--is-ancestor', git.head, tip])) {
      throw new Error(`the commit that was tested is not on ${change.branch}.`);
    }
    const onto = change.destination === change.branch ? tip : fetchBranch(git, change.destination);
    // Only a branch that moved is worth another try.
    if (`${tip} ${onto}` === lastHeads) break;
    lastHeads = `${tip} ${onto}`;

    const outdated = outdatedFiles(job, git, tip).filter((name) => blobs.has(name));
    const fresh = [...blobs].filter(([name]) => !outdated.includes(name));
    const tree = writeTree(job, git, tip, fresh);
    const hasTree = (commit: string): boolean =>
      git.run(['rev-parse', `${commit}^{tree}`]) === tree;
    if (hasTree(tip)) return { commit: null, outdated };
    if (onto && hasTree(onto)) return { commit: onto, outdated };

    // With both as parents, an earlier proposal is updated by a fast-forward.
    const commit = commitTree(git, tree, new Set([onto ?? tip, tip]), change.message);
    try {
      git.run(['push', '--no-verify', 'origin', `${commit}:refs/heads/${change.destination}`]);
      return { commit, outdated };
    } catch (thrown) {
      refusal = thrown;
    }
  }
  throw new Error(
    `${messageOf(refusal)}. The job needs the permission contents: write, and a protected branch needs commit-mode: pull-request.`,
  );
}

/** Each changed file's blob; null for one that is removed. */
function storeBlobs(git: Git, { files, replaced }: Layer): Map<string, string | null> {
  const input = [...files.values()].map(({ path }) => `${path}\n`).join('');
  const ids = git
    .run(['hash-object', '-w', '--no-filters', '--stdin-paths'], { input })
    .split('\n');
  const blobs = new Map<string, string | null>(Object.keys(replaced).map((name) => [name, null]));
  for (const [at, name] of [...files.keys()].entries()) blobs.set(name, ids[at] ?? null);
  return blobs;
}

function fetchBranch(git: Git, branch: string): string | null {
  const ref = `refs/heads/${branch}`;
  if (git.run(['ls-remote', 'origin', ref]) === '') return null;
  git.run(['fetch', '--no-tags', '--no-recurse-submodules', '--refmap=', 'origin', ref]);
  return git.run(['rev-parse', 'FETCH_HEAD']);
}

/** State files changed since the tested commit. The Action's own commits change no code, so alone they outdate nothing. */
function outdatedFiles({ paths }: SpecJob, git: Git, tip: string): string[] {
  const authors = git.run(['log', '--format=%ae', `${git.head}..${tip}`]).split('\n');
  if (authors.every((author) => author === BOT_EMAIL)) return [];
  return [...git.changedFiles(git.head, tip, paths.stateDir)];
}

function writeTree(job: SpecJob, git: Git, tip: string, blobs: [string, string | null][]): string {
  const env = { GIT_INDEX_FILE: join(job.scratch('index'), 'index') };
  const entries = blobs.map(([name, blob]) => {
    const entry = blob ? `100644 ${blob}` : `0 ${'0'.repeat(tip.length)}`;
    return `${entry}\t${git.pathOf(join(job.paths.stateDir, name))}\0`;
  });
  git.run(['read-tree', tip], { env });
  git.run(['update-index', '-z', '--index-info'], { env, input: entries.join('') });
  // A partial clone lacks the blobs of other files.
  return git.run(['write-tree', '--missing-ok'], { env });
}

function commitTree(git: Git, tree: string, parents: Set<string>, message: string): string {
  const env = {
    GIT_AUTHOR_NAME: BOT_NAME,
    GIT_AUTHOR_EMAIL: BOT_EMAIL,
    GIT_COMMITTER_NAME: BOT_NAME,
    GIT_COMMITTER_EMAIL: BOT_EMAIL,
  };
  const args = [...parents].flatMap((parent) => ['-p', parent]);
  return git.run(['commit-tree', '--no-gpg-sign', ...args, tree], { env, input: message });
}
