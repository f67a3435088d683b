import { existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../base/errors.ts';
import { displayPath } from '../base/files.ts';
import { asText, hashOf, isObject, parseJson } from '../base/json.ts';
import { DEFAULT_CONFIG } from '../recording/store/state-layout.ts';
import { type Git, openGit } from './github/git.ts';
import type { WorkflowRun } from './github/workflow-run.ts';
import type { Inputs } from './inputs.ts';
import { Notes } from './log.ts';

/** One use of the Action. */
export interface Job {
  inputs: Inputs;
  run: WorkflowRun;
  notes: Notes;
  git: Git | null;
  /** Why `git` is null. */
  gitProblem?: string;
  /** The working directory. This and the workspace have their links resolved, as git's paths do. */
  cwd: string;
  workspace: string;
  /** The spec's path in the workspace. */
  spec: string;
  /** Tells this use from the workflow's others, for people; empty when nothing sets it apart. */
  label: string;
  /** An id for this step and matrix leg, the same in every run. It keys the comment and the cache. */
  leg: string;
  /** A new, empty folder outside the checkout. */
  scratch(name: string): string;
}

export function openJob(inputs: Inputs, run: WorkflowRun): Job {
  const workspace = realpathSync.native(run.workspace);
  const folder = resolve(workspace, inputs.workingDirectory);
  if (!existsSync(folder)) {
    throw new InputError(
      `The input working-directory is "${inputs.workingDirectory}", but the workspace has no such folder. Does actions/checkout run first?`,
    );
  }
  const cwd = realpathSync.native(folder);
  const spec = displayPath(resolve(cwd, inputs.config), workspace);
  const { agent, model, filter, tag, artifactName, shard } = inputs;
  const parts = [
    spec === DEFAULT_CONFIG ? undefined : spec,
    agent,
    model,
    filter,
    tag && `tag ${tag}`,
  ];
  const label = new Set([...parts, ...(shard ? [] : matrixValues(parseJson(inputs.matrix)))]);
  const { git, gitProblem } = tryGit(cwd, run.serverUrl, inputs.token);
  if (run.event === 'pull_request_target' && (git?.head ?? run.sha) === run.sha) {
    throw new InputError(
      "On pull_request_target the checkout holds none of the pull request's changes, so a pass would prove nothing. Run on pull_request.",
    );
  }
  const temp = process.env.RUNNER_TEMP ?? tmpdir();
  return {
    inputs,
    run,
    notes: new Notes(),
    git,
    gitProblem,
    cwd,
    workspace,
    spec,
    label: [...label].filter(Boolean).join(', '),
    leg: hashOf([run.job, parts, artifactName, shard, parseJson(inputs.matrix)]),
    scratch: (name) => realpathSync.native(mkdtempSync(join(temp, `agent-spec-${name}-`))),
  };
}

function tryGit(...args: Parameters<typeof openGit>): Pick<Job, 'git' | 'gitProblem'> {
  try {
    return { git: openGit(...args) };
  } catch (thrown) {
    return { git: null, gitProblem: messageOf(thrown) };
  }
}

function matrixValues(value: unknown): string[] {
  if (isObject(value)) return Object.values(value).flatMap(matrixValues);
  return value === undefined || value === null ? [] : [asText(value)];
}

/** The branch whose own code is checked out; null for a pull request, a tag or other code. */
export function ownBranch({ run, git }: Job): string | null {
  if (run.trigger.kind !== 'branch') return null;
  const { branch } = run.trigger;
  if (!git || git.head === run.sha) return branch;
  // Other events, such as workflow_run, are used to check out a fork's branch of the same name.
  const trusted = ['push', 'schedule', 'workflow_dispatch'].includes(run.event);
  return trusted && git.run(['branch', '--show-current']) === branch ? branch : null;
}
