import { REPOSITORY } from '../../base/version.ts';

export interface WorkflowFit {
  /** The spec's folder in the repository; empty at its root. */
  folder: string;
  branch: string;
  secrets: readonly string[];
  /** Lines of YAML, for steps that come before the Action. */
  install: readonly string[];
}

/** Names the workflow's file and its concurrency group, which a monorepo's agents must not share. */
export function workflowStem(folder: string): string {
  return folder ? `agent-spec-${folder.replace(/[^\p{L}\p{N}_.]+/gu, '-')}` : 'agent-spec';
}

/** Any text as one YAML value. */
export function scalar(text: string): string {
  const isPlain = /^[a-z][\w./ -]*\w$/i.test(text) && !/^(true|false|null)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}

const indented = (depth: number, lines: readonly string[]): string =>
  lines.map((line) => `\n${' '.repeat(depth)}${line}`).join('');

export function starterWorkflow({ folder, branch, secrets, install }: WorkflowFit): string {
  const stem = workflowStem(folder);
  const steps = indented(6, install);
  const where = folder ? [`  working-directory: ${scalar(folder)}`] : [];
  const action = `uses: ${REPOSITORY}@v1${indented(8, ['with:', ...where])}`;
  const variables = secrets.map((name) => `  ${name}: \${{ secrets.${name} }}`);
  const env = indented(8, secrets.length > 0 ? ['env:', ...variables] : []);
  return `name: ${scalar(folder ? `agent-spec ${folder}` : 'agent-spec')}

on:
  pull_request:
    # The label agent-spec:accept accepts drift, and agent-spec:accept-drop a lower pass rate.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:
  push:
    branches: [${scalar(branch)}]
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:
    inputs:
      accept-drop:
        description: Accept a lower pass rate as the baseline
        type: boolean

concurrency:
  # Only a new commit cancels a run, since a cancelled run of the same commit can block the merge.
  # A waiting run gives way to a newer one too, so each run that a label starts is its own group.
  group: ${stem}-\${{ github.event_name }}-\${{ github.event.label && github.run_id || github.event.number || github.ref }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}

permissions: {}

jobs:
  # Replays what a pull request leaves alone, and calls the model only for what it changes.
  # Make this job the required check.
  check:${folder && `\n    name: ${scalar(`check ${folder}`)}`}
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # the comment
      actions: read # the merge queue reuses the pull request's recordings
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false${steps}
      - ${action}
          comment-on-pr: true
          fail-on-drift: true${env}

  # Commits the baseline and the merged pull request's recordings. If main is protected, they come
  # as a pull request: turn on "Allow GitHub Actions to create and approve pull requests" in the
  # repository's settings, and select "Approve workflows to run" on that pull request.
  accept:
    if: github.event_name == 'push' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
      actions: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false${steps}
      - ${action}
          commit-mode: \${{ github.ref_protected && 'pull-request' || 'push' }}
          update-baseline: true
          accept-drop: \${{ inputs.accept-drop }}${env}

  # Replay cannot see a provider change a model, so record afresh and commit if all still holds.
  re-record:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false${steps}
      - ${action}
          mode: record
          fail-on-drift: true${env}
      - ${action}
          mode: replay
          commit-mode: \${{ github.ref_protected && 'pull-request' || 'push' }}
          update-baseline: true
`;
}
