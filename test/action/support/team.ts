import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { vi } from 'vitest';
import { readWorkflowRun } from '../../../src/action/github/workflow-run.ts';
import { readInputs } from '../../../src/action/inputs.ts';
import { openJob } from '../../../src/action/job.ts';
import { runJob } from '../../../src/action/main.ts';
import { createProject } from '../../support/project.ts';
import { chatReply, startServer } from '../../support/server.ts';
import { GIT_ENV } from './git-host.ts';
import type { Files } from './github.ts';
import { services } from './local-services.ts';
import { FORK, REPOSITORY, startRestApi, TOKENS } from './rest-api.ts';
import { ACTION, type Inputs } from './runner.ts';
import { KEY } from './shop.ts';

/** What a commit says. Contract 0 asks "Question 0", under the name in `name0`. */
export interface Tree {
  prompt: string;
  name0: string;
  name1: string;
  readme: string;
}

const FIRST: Tree = { prompt: 'Prompt 0', name0: 'First', name1: 'Second', readme: '' };
export const TRIALS = 2;

const specOf = ({ prompt, name0, name1 }: Tree) => `agent: openai
agentConfig: { model: test-model, system: ${prompt} }
cassettes: { write: on-update }
defaults: { sample: ${TRIALS}, passRate: 1, recheck: false }
contracts:
  - { name: ${name0}, input: Question 0, assertions: [{ must_contain_any: [right] }] }
  - { name: ${name1}, input: Question 1, assertions: [{ must_contain_any: [right] }] }
`;

let history = (_sha: string) => '';
/** One for all tests, since the toolkit reads its address once. */
export const api = await startRestApi(
  {
    artifactsOf: (id) => services.artifacts.filter(({ runId }) => runId === id),
    blobUrl: () => '',
  },
  (sha) => history(sha),
);

export type Team = Awaited<ReturnType<typeof startTeam>>;

/**
 * A repository whose Action steps run in this process: the real step, engine and git, over the
 * services of `local-services.ts`. One clone is the remote and every runner's checkout.
 */
export async function startTeam(storage: string) {
  const home = createProject({ 'work/README.md': '' });
  const model = { isRight: () => true };
  const server = await startServer(() => chatReply(model.isRight() ? 'right' : 'wrong'));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Developer', '-c', 'user.email=d@example.com', ...args], {
      cwd: home.path('work'),
      env: { PATH: process.env.PATH, ...GIT_ENV },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const signals = (['SIGINT', 'SIGTERM'] as const).map(
    (name) => [name, process.listeners(name)] as const,
  );
  services.reset(home.path('services'));
  api.runs.length = api.pulls.length = 0;
  api.merges.clear();
  history = (sha) => git('rev-list', '--parents', '--max-count=40', sha);
  git('init', '--template=', '--initial-branch=start');
  git('remote', 'add', 'origin', home.path('work'));
  git('config', 'maintenance.auto', 'false');
  git('config', 'receive.autogc', 'false');

  let main = FIRST;
  let checkedOut = '';
  function commit(tree: Tree, files: Files = {}) {
    if (checkedOut) git('checkout', '--force', '--detach', 'main');
    const all: Files = { 'agent-spec.yaml': specOf(tree), 'README.md': tree.readme, ...files };
    for (const [file, text] of Object.entries(all)) {
      if (text === null) rmSync(home.path(`work/${file}`));
      else home.write(`work/${file}`, text);
    }
    if (!checkedOut || Object.keys(files).length > 0) git('add', '--all');
    git('commit', '--all', '--allow-empty', '--message=Change');
    return (checkedOut = git('rev-parse', 'HEAD'));
  }

  function startRun(event: string, ref: string, sha: string, payload: any) {
    const id = 1000 + api.runs.length;
    const head = payload.pull_request?.head ?? { sha, repo: { full_name: REPOSITORY } };
    api.runs.push({ id, event, head_sha: head.sha, head_repository: head.repo });
    const text = JSON.stringify({ ...payload, repository: { default_branch: 'main' } });
    const usual: Inputs = {
      storage,
      'update-baseline': event === 'push',
      'github-token': TOKENS.write,
    };

    return async function step(inputs: Inputs = {}, attempt = 1) {
      if (checkedOut !== sha) git('checkout', '--force', '--detach', (checkedOut = sha));
      home.write('event.json', text);
      rmSync(home.path('temp'), { recursive: true, force: true });
      mkdirSync(home.path('temp'));
      const given = Object.entries<any>(ACTION.inputs).map(([name, input]) => [
        `INPUT_${name.toUpperCase()}`,
        String(inputs[name] ?? usual[name] ?? input.default ?? ''),
      ]);
      const env: Record<string, string> = {
        ...GIT_ENV,
        ...Object.fromEntries(given),
        OPENAI_API_KEY: KEY,
        OPENAI_BASE_URL: `${server.url}/v1`,
        GITHUB_API_URL: api.url,
        GITHUB_SERVER_URL: 'http://github.localhost',
        GITHUB_REPOSITORY: REPOSITORY,
        GITHUB_EVENT_NAME: event,
        GITHUB_EVENT_PATH: home.path('event.json'),
        GITHUB_REF: ref,
        GITHUB_SHA: sha,
        GITHUB_RUN_ID: String(id),
        GITHUB_RUN_ATTEMPT: String(attempt),
        GITHUB_WORKSPACE: home.path('work'),
        RUNNER_TEMP: home.path('temp'),
      };
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      const before = server.requests.length;
      const passed = await runJob(openJob(readInputs(), readWorkflowRun(process.env)));
      // Each step listens for its cancellation, and a real one ends its process.
      for (const [name, own] of signals) {
        for (const each of process.listeners(name))
          if (!own.includes(each)) process.off(name, each);
      }
      api.runs[id - 1000].conclusion = passed ? 'success' : 'failure';
      const paid = server.requests
        .slice(before)
        .map(({ body }) => body.messages[0].content as string);
      return { ...services.last, calls: paid.length, paid };
    };
  }

  function push(change: Partial<Tree> = {}, files: Files = {}) {
    const before = checkedOut && git('rev-parse', 'main');
    const sha = commit((main = { ...main, ...change }), files);
    git('update-ref', 'refs/heads/main', sha);
    return Object.assign(startRun('push', 'refs/heads/main', sha, { before }), { sha });
  }

  return {
    model,
    git,
    push,
    main: () => main,
    openPull({ fork = false } = {}) {
      const repo = { full_name: fork ? FORK : REPOSITORY };
      const data = api.addPull({
        head: { ref: '', sha: '', repo },
        base: { ref: 'main', sha: '' },
      });
      const [changes, brought]: [Partial<Tree>, Files] = [{}, {}];
      let pushes = 0;
      return {
        tree: () => ({ ...main, ...changes }),
        /** An undefined value undoes the pull request's change. Gives the run that the push starts. */
        push(change: Partial<Tree> = {}, files: Files = {}) {
          for (const [key, value] of Object.entries(change) as [keyof Tree, string][]) {
            if (value === undefined) delete changes[key];
            else changes[key] = value;
          }
          const sha = commit({ ...main, ...changes }, Object.assign(brought, files));
          data.head.sha = `${data.number}f${++pushes}`.padEnd(40, 'a');
          data.base.sha = git('rev-parse', 'main');
          return startRun('pull_request', `refs/pull/${data.number}/merge`, sha, {
            pull_request: data,
          });
        },
        merge() {
          const run = push(changes, brought);
          api.merges.set(run.sha, Object.assign(data, { merged_at: '2026-01-01T00:00:00Z' }));
          return run;
        },
      };
    },
    async [Symbol.asyncDispose]() {
      vi.unstubAllEnvs();
      await server.close();
      home.remove();
    },
  };
}
