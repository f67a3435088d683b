import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { SpecJob } from '../state/spec-paths.ts';
import { listStateFiles, type StateFiles } from '../state/state-files.ts';
import type { Git } from './git.ts';

/** Fetches the commit that a pull request or a merge group is to be merged into. */
export function fetchBase(git: Git, pull: { baseSha: string; headSha: string }): string {
  // `cat-file` shows a shallow commit's parents, which `rev-parse` hides.
  const [header = ''] = git.run(['cat-file', 'commit', git.head]).split('\n\n');
  const [first, second] = [...header.matchAll(/^parent (\w+)$/gm)].map(([, sha]) => sha);
  // The payload's base can lag behind the commit that the trial merge was made on.
  return fetchCommit(git, first && second === pull.headSha ? first : pull.baseSha);
}

export function fetchCommit(git: Git, sha: string): string {
  if (git.succeeds(['cat-file', '-e', `${sha}^{commit}`])) return sha;
  // A depth would cut a full clone short for the job's later steps.
  const shallow = git.run(['rev-parse', '--is-shallow-repository']) === 'true';
  const depth = shallow ? ['--depth=1'] : [];
  git.run(['fetch', '--no-tags', '--no-recurse-submodules', ...depth, 'origin', sha]);
  return sha;
}

/** The baseline or the cassettes as a commit has them. */
export function committedFiles(job: SpecJob, git: Git, commit: string, folder: string): StateFiles {
  const path = git.pathOf(join(job.paths.stateDir, folder));
  refuseLinks(git, commit, path);
  const dir = job.scratch('base');
  if (git.run(['ls-tree', commit, '--', path]) !== '') {
    const env = { GIT_INDEX_FILE: join(dir, 'index') };
    git.run(['read-tree', `${commit}:${path}`], { env });
    // Git for Windows makes no folders along a prefix that has backslashes.
    mkdirSync(join(dir, folder), { recursive: true });
    git.run(['checkout-index', '--all', `--prefix=${join(dir, folder)}/`], { env });
  }
  return listStateFiles(dir, [folder]);
}

/** Git does not look behind a link or into a submodule, so what lies there would seem not to exist. */
function refuseLinks(git: Git, commit: string, path: string): void {
  const above = path.split('/').map((_name, at, names) => names.slice(0, at + 1).join('/'));
  const entries = git.run(['ls-tree', commit, '--', ...above, `${path}/`]);
  const link = /^1[26]0000 .*?\t(.*)$/m.exec(entries)?.[1];
  if (link) throw new Error(`${link} is a link or a submodule; commit the files themselves`);
}
