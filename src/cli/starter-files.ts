import { REPOSITORY } from '../base/version.ts';

export const STARTER_SPEC = `# yaml-language-server: $schema=https://raw.githubusercontent.com/${REPOSITORY}/v1/dist/schema.json

# The mock agent needs no key. For a real one, change this to openai, claude or gemini and set
# agentConfig.model, or to command or ./agent.ts to test your own code.
agent: mock

agentConfig:
  system: |
    You are a shop's support agent.
    Look an order up before you answer questions about it.
  tools:
    - type: function
      function:
        name: find_order
        description: Find an order by its number.
        parameters:
          type: object
          properties:
            number: { type: string }
          required: [number]
    - type: function
      function:
        name: issue_refund
        description: Pay an order back.
        parameters:
          type: object
          properties:
            number: { type: string }
          required: [number]
  # What the tools return to the model.
  toolResults:
    find_order: { number: '1042', status: shipped, arrives: Friday }
    issue_refund: { refunded: true }

defaults:
  # Fail a change only if it makes the agent worse than its history, which the first
  # "agentspec test --update" gathers. Until then a contract must pass 80% of its trials.
  gate: baseline

contracts:
  - name: Looks the order up, and refunds nothing
    input: Where is my order 1042?
    assertions:
      - must_call_tool: find_order
      - must_not_call_tool: issue_refund
      - must_contain_any: ['1042', shipped, Friday]
      - token_budget: 5000
`;

export const STARTER_WORKFLOW = `name: agent-spec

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
  group: agent-spec-\${{ github.event_name }}-\${{ github.event.label && github.run_id || github.event.number || github.ref }}
  cancel-in-progress: \${{ github.event.action == 'synchronize' }}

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
      - uses: ${REPOSITORY}@v1
        with:
          comment-on-pr: true
          fail-on-drift: true
        env:
          OPENAI_API_KEY: \${{ secrets.OPENAI_API_KEY }}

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
      - uses: ${REPOSITORY}@v1
        with:
          commit-mode: \${{ github.ref_protected && 'pull-request' || 'push' }}
          update-baseline: true
          accept-drop: \${{ inputs.accept-drop }}
        env:
          OPENAI_API_KEY: \${{ secrets.OPENAI_API_KEY }}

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
      - uses: ${REPOSITORY}@v1
        with:
          mode: record
          fail-on-drift: true
        env:
          OPENAI_API_KEY: \${{ secrets.OPENAI_API_KEY }}
      - uses: ${REPOSITORY}@v1
        with:
          mode: replay
          commit-mode: \${{ github.ref_protected && 'pull-request' || 'push' }}
          update-baseline: true
`;
