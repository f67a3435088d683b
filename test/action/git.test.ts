import { chmodSync, chownSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { execaSync } from 'execa';
import { afterEach, expect, it, vi } from 'vitest';
import { committedFiles } from '../../src/action/github/base-commit.ts';
import { openGit } from '../../src/action/github/git.ts';
import { createProject, type Project } from '../support/project.ts';
import { basicHeader, git } from './support/git-host.ts';

const FILE = 'agent-spec/baseline/refund.json';
const SERVER = 'http://github.localhost';

afterEach(() => vi.unstubAllEnvs());

function createRepository(prepare?: (project: Project) => void) {
  const project = createProject({ [`repo/state/${FILE}`]: '{}', 'scratch/.keep': '' });
  prepare?.(project);
  git(project.path('repo'), 'init', '--template=');
  git(project.path('repo'), 'add', '.');
  git(project.path('repo'), 'commit', '--message=Start');
  return project;
}

function readBaseline(project: Project, stateDir = 'state') {
  const repository = openGit(project.path('repo/state'), SERVER, '');
  const paths = { stateDir: project.path(`repo/${stateDir}`), baseline: 'agent-spec/baseline' };
  const job: any = { paths, scratch: () => project.path('scratch') };
  const files = committedFiles(job, repository, 'HEAD', paths.baseline);
  return [...files].map(([name, { path }]) => [name, readFileSync(path, 'utf8')]);
}

/** Puts a git on the path that runs `script` before the real one. */
function wrapGit(project: Project, script: string) {
  const real = execaSync('sh', ['-c', 'command -v git']).stdout;
  project.write('bin/git', `#!/bin/sh\n${script}\nexec ${real} "$@"\n`);
  chmodSync(project.path('bin/git'), 0o755);
  vi.stubEnv('PATH', project.path('bin') + delimiter + process.env.PATH);
}

it('reads a baseline with a git that makes no folders along a prefix, as on Windows', () => {
  using project = createRepository();
  wrapGit(project, '[ "$1" != checkout-index ] || [ -d "${3#--prefix=}" ] || exit 128');
  expect(readBaseline(project)).toEqual([[FILE, '{}']]);
});

it.runIf(process.getuid?.() === 0)(
  "reads another user's checkout with no safe.directory, as before git 2.38",
  () => {
    using project = createRepository();
    for (const folder of ['repo', 'repo/.git']) chownSync(project.path(folder), 1001, 1001);
    wrapGit(project, 'unset GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS');
    expect(readBaseline(project)).toEqual([[FILE, '{}']]);
  },
);

it('gives the token to a git that knows no GIT_CONFIG_COUNT, as before 2.31', () => {
  using project = createRepository();
  wrapGit(project, 'unset GIT_CONFIG_COUNT');
  const repository = openGit(project.path('repo'), SERVER, 'made-up');
  expect(repository.run(['config', '--get-all', `http.${SERVER}/.extraheader`])).toBe(
    `\nAUTHORIZATION: ${basicHeader('made-up')}`,
  );
});

it("quotes git's own words when it cannot open the checkout", () => {
  using project = createRepository();
  wrapGit(project, 'echo "fatal: unknown repository extension" >&2; exit 128');
  expect(() => readBaseline(project)).toThrow('fatal: unknown repository extension');
});

it('does not take a baseline behind a link for none', () => {
  using project = createRepository(({ path }) => symlinkSync('state', path('repo/link')));
  expect(() => readBaseline(project, 'link')).toThrow('link is a link or a submodule');
  expect(readBaseline(project, 'elsewhere')).toEqual([]);
});
