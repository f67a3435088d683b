name: agent-spec

on:
  pull_request:
    # The label agent-spec:accept accepts drift, and agent-spec:accept-drop a lower pass rate.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]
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
  group: agent-spec-${{ github.event_name }}-${{ github.event.label && github.run_id || github.event.number || github.ref }}
  cancel-in-progress: ${{ github.event.action == 'synchronize' }}

permissions: {}

jobs:
  # Replays what a pull request leaves alone, and calls the model only for what it changes.
  # Make this job the required check.
  check:
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # the comment
      actions: read # the merge queue reuses the pull request's recordings
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: org/agent-spec@v1
        with:
          comment-on-pr: true
          fail-on-drift: true
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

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
          persist-credentials: false
      - uses: org/agent-spec@v1
        with:
          commit-mode: ${{ github.ref_protected && 'pull-request' || 'push' }}
          update-baseline: true
          accept-drop: ${{ inputs.accept-drop }}
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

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
          persist-credentials: false
      - uses: org/agent-spec@v1
        with:
          mode: record
          fail-on-drift: true
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: org/agent-spec@v1
        with:
          mode: replay
          commit-mode: ${{ github.ref_protected && 'pull-request' || 'push' }}
          update-baseline: true
