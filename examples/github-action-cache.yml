# Keeps the baseline and cassettes in the Actions cache. Nothing is committed.
name: agent-spec

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]
  schedule:
    # GitHub drops a cache entry after 7 days without use.
    - cron: '17 5 * * 1,4'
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

permissions:
  contents: read
  pull-requests: write # the comment
  actions: read # main reuses the merged pull request's recordings

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: org/agent-spec@v1
        with:
          storage: cache
          update-baseline: ${{ github.ref == 'refs/heads/main' }}
          # Under gate: baseline, known failures must be accepted at first, and after a lost cache.
          accept-drop: ${{ inputs.accept-drop }}
          # Pull requests fail until this workflow has run on main, the one that adds it included.
          require-baseline: true
          comment-on-pr: true
          fail-on-drift: true
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
