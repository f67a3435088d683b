import { mkdirSync, rmSync } from 'node:fs';
import { createProject } from '../../support/project.ts';
import { basicHeader, git, GIT_ENV, startGitHost } from './git-host.ts';
import { FORK, type Pull, REPOSITORY, startRestApi, TOKENS } from './rest-api.ts';
import { startResultsService } from './results-service.ts';
import { type Inputs, runStep } from './runner.ts';

/** The toolkit takes any other name for GitHub Enterprise Server. */
const SERVER_URL = 'http://github.localhost';

/** Null deletes a file. */
export type Files = Record<string, string | null>;

export interface JobOptions {
  job?: string;
  matrix?: object;
  env?: Record<string, string>;
  /** What actions/checkout is told to take, in place of the event's commit. */
  ref?: string;
  /** Runs between the checkout and the Action. */
  before?: (workspace: string) => void;
  onStart?: Parameters<typeof runStep>[2];
}

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;

/** A repository on a stand-in for GitHub. `secrets` go to every run but a fork's. */
export async function startGitHub(
  files: Files,
  secrets: Record<string, string> = {},
  variables = {},
) {
  const home = createProject();
  const [bare, clone] = [home.path('remote.git'), home.path('clone')];
  git(home.dir, 'init', '--bare', '--template=', '--initial-branch=main', bare);
  git(home.dir, 'clone', '--template=', bare, clone);
  const results = await startResultsService();
  const api = await startRestApi(results, (sha) => git(bare, 'rev-list', '--parents', sha));
  const host = await startGitHost(bare);
  const tip = (ref = 'main') => git(bare, 'rev-parse', ref);
  let lastJob = 0;

  /** Commits on a branch, which starts from main if it is new, and pushes. */
  function commit(branch: string, changes: Files) {
    const from = [branch, 'main'].find((name) => git(bare, 'branch', '--list', name));
    if (from) {
      git(clone, 'fetch', 'origin', from);
      git(clone, 'checkout', '--detach', 'FETCH_HEAD');
    }
    for (const [file, content] of Object.entries(changes)) {
      if (content === null) rmSync(home.path(`clone/${file}`), { recursive: true });
      else home.write(`clone/${file}`, content);
    }
    git(clone, 'add', '--all');
    git(
      clone,
      'commit',
      '--allow-empty',
      '--message',
      `Change ${Object.keys(changes).slice(0, 10).join(', ')}`,
    );
    git(clone, 'push', 'origin', `HEAD:refs/heads/${branch}`);
    return tip(branch);
  }

  function mergeCommit(pull: Pull, ref: string) {
    pull.head.sha = tip(pull.head.ref);
    const tree = git(bare, 'merge-tree', '--write-tree', 'main', pull.head.sha);
    const sha = git(bare, 'commit-tree', '-p', 'main', '-p', pull.head.sha, '-m', ref, tree);
    git(bare, 'update-ref', ref, sha);
    return sha;
  }

  /** As actions/checkout leaves it: one commit, with the token in the repository's settings. */
  function checkOut(sha: string, token: string) {
    const workspace = home.path(`job-${++lastJob}/work`);
    mkdirSync(workspace, { recursive: true });
    git(workspace, 'init', '--template=');
    git(workspace, 'fetch', '--depth=1', `file://${bare}`, sha);
    git(workspace, 'checkout', '--detach', sha);
    home.write(
      `job-${lastJob}/work/.git/config`,
      `[remote "origin"]\nurl = ${SERVER_URL}/${REPOSITORY}\n[http]\nproxy = ${host.url}\n` +
        `[http "${SERVER_URL}/"]\nextraheader = AUTHORIZATION: ${basicHeader(token)}\n`,
    );
    return { workspace, folder: `job-${lastJob}` };
  }

  function startRun(event: string, ref: string, sha: string, payload: any = {}) {
    const head = payload.pull_request?.head ?? { sha, repo: { full_name: REPOSITORY } };
    const id = 1000 + api.runs.length;
    api.runs.push({
      id,
      event,
      head_sha: head.sha,
      head_branch: head.ref ?? ref.replace('refs/heads/', ''),
      head_repository: head.repo,
    });
    const isFork = head.repo.full_name === FORK;
    const token = isFork ? TOKENS.read : TOKENS.write;
    const eventJson = JSON.stringify({ ...payload, repository: { default_branch: 'main' } });

    const attemptOf = (attempt: number) => ({
      id,
      sha,
      rerun: () => attemptOf(attempt + 1),
      /** Runs a job of this attempt, on a runner of its own. */
      async job(inputs: Inputs = {}, options: JobOptions = {}) {
        const { workspace, folder } = checkOut(options.ref ?? sha, token);
        options.before?.(workspace);
        home.write(`${folder}/temp/event.json`, eventJson);
        const withheld = Object.keys(secrets).map((name) => [name, '']);
        const matrix = JSON.stringify(options.matrix ?? null, null, 2);
        const env = {
          ...GIT_ENV,
          ...variables,
          ...(isFork ? Object.fromEntries(withheld) : secrets),
          CI: 'true',
          GITHUB_ACTIONS: 'true',
          GITHUB_ACTOR: 'developer',
          GITHUB_API_URL: api.url,
          GITHUB_SERVER_URL: SERVER_URL,
          GITHUB_REPOSITORY: REPOSITORY,
          GITHUB_EVENT_NAME: event,
          GITHUB_EVENT_PATH: home.path(`${folder}/temp/event.json`),
          GITHUB_REF: ref,
          GITHUB_SHA: sha,
          GITHUB_RUN_ID: String(id),
          GITHUB_RUN_ATTEMPT: String(attempt),
          GITHUB_WORKFLOW: 'agent-spec',
          GITHUB_JOB: options.job ?? 'test',
          GITHUB_WORKSPACE: workspace,
          RUNNER_TEMP: home.path(`${folder}/temp`),
          ACTIONS_CACHE_SERVICE_V2: 'true',
          ACTIONS_RESULTS_URL: `${results.url}/`,
          ACTIONS_RUNTIME_TOKEN: results.runtimeToken({
            runId: id,
            attempt,
            scopes: [ref, 'refs/heads/main'],
          }),
          ...options.env,
        };
        const step = await runStep(
          { 'github-token': token, matrix, ...inputs },
          env,
          options.onStart,
        );
        api.runs[id - 1000].conclusion = step.exitCode === 0 ? 'success' : 'failure';
        return { ...step, workspace };
      },
    });
    return attemptOf(1);
  }

  const pushRun = (before: string) => startRun('push', 'refs/heads/main', tip(), { before });
  commit('main', files);

  return {
    home,
    bare,
    api,
    results,
    tip,
    commit,
    startRun,
    show: (file: string, ref = 'main') => git(bare, 'show', `${ref}:${file}`),
    list: (ref = 'main') => git(bare, 'ls-tree', '-r', '--name-only', ref).split('\n'),

    /** Pushes to main, and gives the run that this starts. */
    push(changes: Files = {}) {
      const before = tip();
      commit('main', changes);
      return pushRun(before);
    },

    openPull(changes: Files, { fork = false } = {}) {
      const ref = `change-${api.pulls.length + 1}`;
      const pull = api.addPull({
        head: { ref, sha: commit(ref, changes), repo: { full_name: fork ? FORK : REPOSITORY } },
        base: { ref: 'main', sha: tip() },
      });
      const mergeRef = `refs/pull/${pull.number}/merge`;
      let queued: string | undefined;
      return {
        data: pull,
        commit: (more: Files) => commit(ref, more),
        comments: () => api.comments.filter(({ issue }) => issue === pull.number),
        label: (name: string) => pull.labels.push({ name }),
        run: () =>
          startRun('pull_request', mergeRef, mergeCommit(pull, mergeRef), { pull_request: pull }),
        enqueue() {
          const head_ref = `refs/heads/gh-readonly-queue/main/pr-${pull.number}-${tip()}`;
          queued = mergeCommit(pull, head_ref);
          const merge_group = {
            head_ref,
            head_sha: queued,
            base_ref: 'refs/heads/main',
            base_sha: tip(),
          };
          return startRun('merge_group', head_ref, queued, { merge_group });
        },
        merge() {
          const before = tip();
          const sha = queued ?? mergeCommit(pull, 'refs/heads/main');
          git(bare, 'update-ref', 'refs/heads/main', sha);
          Object.assign(pull, {
            state: 'closed',
            merged_at: new Date().toISOString(),
          });
          api.merges.set(sha, pull);
          return pushRun(before);
        },
      };
    },

    async [Symbol.asyncDispose]() {
      await Promise.all([results.close(), api.close(), host.close()]);
      home.remove();
    },
  };
}
