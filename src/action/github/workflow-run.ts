import { readFileSync } from 'node:fs';
import { REPOSITORY } from '../../base/version.ts';
import type { Environment } from '../../types/environment.ts';

type Trigger =
  | {
      kind: 'pull-request';
      number: number;
      baseBranch: string;
      baseSha: string;
      /** As they were when the run was first started. */
      labels: string[];
      /** The label whose adding started the run. */
      added: string | undefined;
      fromFork: boolean;
    }
  | { kind: 'queue'; number: number | null; baseBranch: string; baseSha: string }
  /** `before` is where a push found the branch. */
  | { kind: 'branch'; branch: string; before: string | null }
  | { kind: 'other' };

/** What the runner says about this job. */
export interface WorkflowRun {
  event: string;
  trigger: Trigger;
  repo: { owner: string; repo: string };
  /** `owner/repo`. */
  repository: string;
  defaultBranch: string | null;
  serverUrl: string;
  url: string;
  id: number;
  attempt: number;
  /** The workflow's name and the job's id. */
  job: string;
  /** The commit that the event is about; for a pull request, the trial merge. */
  sha: string;
  /** The commit as its author knows it; for a pull request, its head. */
  commit: string;
  /** A fork's run gets no secrets, and Dependabot's only those that are stored for Dependabot. */
  withoutSecrets: boolean;
  /** The tag or commit of agent-spec that the workflow uses, if it uses the published one. */
  actionRef: string | undefined;
  workspace: string;
}

interface Payload {
  action?: string;
  label?: { name: string };
  before?: string;
  repository?: { default_branch?: string };
  pull_request?: {
    number: number;
    labels?: { name: string }[];
    base: { ref: string; sha: string };
    head: { sha: string; repo?: { full_name: string } | null };
  };
  merge_group?: { base_ref: string; base_sha: string; head_ref: string };
}

export function readWorkflowRun(env: Environment): WorkflowRun {
  const { GITHUB_REPOSITORY: repository = '', GITHUB_SHA: sha = '', GITHUB_EVENT_PATH } = env;
  const payload = (
    GITHUB_EVENT_PATH ? JSON.parse(readFileSync(GITHUB_EVENT_PATH, 'utf8')) : {}
  ) as Payload;
  const [owner = '', repo = ''] = repository.split('/');
  const serverUrl = env.GITHUB_SERVER_URL ?? 'https://github.com';
  const id = Number(env.GITHUB_RUN_ID ?? 0);
  const trigger = triggerOf(payload, repository, env.GITHUB_REF ?? '');
  return {
    event: env.GITHUB_EVENT_NAME ?? '',
    trigger,
    repo: { owner, repo },
    repository,
    defaultBranch: payload.repository?.default_branch ?? null,
    serverUrl,
    url: `${serverUrl}/${repository}/actions/runs/${id}`,
    id,
    attempt: Number(env.GITHUB_RUN_ATTEMPT ?? 1),
    job: `${env.GITHUB_WORKFLOW}/${env.GITHUB_JOB}`,
    sha,
    commit: payload.pull_request?.head.sha ?? sha,
    withoutSecrets:
      (trigger.kind === 'pull-request' && trigger.fromFork) ||
      env.GITHUB_ACTOR === 'dependabot[bot]',
    actionRef: env.GITHUB_ACTION_REPOSITORY === REPOSITORY ? env.GITHUB_ACTION_REF : undefined,
    workspace: env.GITHUB_WORKSPACE ?? process.cwd(),
  };
}

function triggerOf(payload: Payload, repository: string, ref: string): Trigger {
  const { pull_request: pull, merge_group: group, before = '' } = payload;
  if (pull) {
    return {
      kind: 'pull-request',
      number: pull.number,
      baseBranch: pull.base.ref,
      baseSha: pull.base.sha,
      labels: pull.labels?.map(({ name }) => name) ?? [],
      added: payload.action === 'labeled' ? payload.label?.name : undefined,
      // A deleted fork has no repository.
      fromFork: pull.head.repo?.full_name !== repository,
    };
  }
  if (group) {
    // The payload names no pull request, but its ref ends in pr-<number>-<base sha>.
    const number = /\/pr-(\d+)-[0-9a-f]+$/.exec(group.head_ref)?.[1];
    return {
      kind: 'queue',
      number: number === undefined ? null : Number(number),
      baseBranch: branchOf(group.base_ref),
      baseSha: group.base_sha,
    };
  }
  if (!ref.startsWith('refs/heads/')) return { kind: 'other' };
  return { kind: 'branch', branch: branchOf(ref), before: /[^0]/.test(before) ? before : null };
}

function branchOf(ref: string): string {
  return ref.replace(/^refs\/heads\//, '');
}
