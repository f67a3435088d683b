name: agent-spec
description: Tells you whether a pull request broke your AI agent, from recorded trials of behavioural contracts.
branding:
  icon: check-circle
  color: purple

inputs:
  config:
    description: The spec file, relative to working-directory.
    default: agent-spec.yaml
  working-directory:
    description: The folder to run in, relative to the workspace.
    default: .
  filter:
    description: Run only the contracts whose name holds this text, in any case.
  tag:
    description: Run only the contracts with this tag.
  agent:
    description: Run this agent in place of the spec's, such as mock.
  model:
    description: Run this model in place of the spec's, and compare it with the spec's baseline.
  mode:
    description: auto (replay what matches, go live for the rest), replay, record or live.
  concurrency:
    description: Trials at once, in place of the spec's number.
  shard:
    description: I/N, such as 2/4. Gather one part of the trials, for a later step with merge.
  merge:
    description: Run nothing; join this workflow run's shards into one verdict, comment and baseline.
    default: 'false'
  no-regression:
    description: Do not compare with the baseline.
    default: 'false'
  fail-on-drift:
    description: Fail on high drift that the pull request has not accepted.
    default: 'false'
  require-baseline:
    description: Fail when there is no baseline, as after a cache eviction.
    default: 'false'
  update-baseline:
    description: Accept this run, and commit or cache the baseline and cassettes. Does nothing on a pull request.
    default: 'false'
  accept-drop:
    description: With update-baseline, in a manual run. Lets the history of the baseline gate fall to what this run shows.
    default: 'false'
  storage:
    description: git (accepted state is committed) or cache (it lives in the Actions cache).
    default: git
  commit-mode:
    description: push, or pull-request to open or update one pull request instead, for a protected branch.
    default: push
  comment-on-pr:
    description: Keep one comment on the pull request up to date.
    default: 'false'
  bisect:
    description: When contracts fail, spend further trials to find which edit broke them, and name its line.
    default: 'false'
  allow-stale:
    description: never, forks (Dependabot too) or always. When stale contracts warn instead of failing.
    default: never
  artifact-name:
    description: The name of the artifact with the reports, cassettes and baseline. Made unique if left out.
  retention-days:
    description: How long the artifact is kept.
    default: '30'
  github-token:
    description: Fetches the base branch, reads labels and artifacts, comments and commits. Agents never get it.
    default: ${{ github.token }}
  matrix:
    description: Tells the legs of a matrix apart, so that each has its own comment. Leave it as it is.
    default: ${{ toJSON(matrix) }}

outputs:
  verdict:
    description: pass, fail or unchecked.
  passed:
    description: How many contracts passed.
  known:
    description: How many contracts are below their passRate, as they were before, and no worse.
  failed:
    description: How many contracts failed or were inconclusive.
  regressions:
    description: How many contracts are in the baseline, unchanged, and fail now.
  drift:
    description: The highest severity of drift (high, medium or low), or none.
  live-tokens:
    description: Tokens spent on live model calls, the judge's included.
  report-path:
    description: The absolute path of the JSON report.

runs:
  using: node24
  main: dist/action.js
