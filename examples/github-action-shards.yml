# Splits a large suite over four runners, for one verdict, one comment and one baseline update.
name: agent-spec

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]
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
  shard:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
      actions: read # main reuses the merged pull request's recordings
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: org/agent-spec@v1
        with:
          shard: ${{ matrix.index }}/4
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

  # Make this job the required check. It needs no key, and runs none of the agent's code.
  verdict:
    needs: shard
    # GitHub counts a skipped job as a pass, so this one must run whatever became of the shards.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: write # the baseline commit
      pull-requests: write # the comment, and the baseline of a protected branch
      actions: read # the drops that a merged pull request's label accepted
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: org/agent-spec@v1
        with:
          merge: true
          update-baseline: ${{ github.ref == 'refs/heads/main' }}
          accept-drop: ${{ inputs.accept-drop }}
          # A run that a newer commit cancelled has nothing to say.
          comment-on-pr: ${{ needs.shard.result != 'cancelled' }}
          commit-mode: ${{ github.ref_protected && 'pull-request' || 'push' }}
          fail-on-drift: true
