name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The checks of .ci/run, but for those on real data, which is not in the repository.
  checks:
    runs-on: ubuntu-latest
    env:
      TEST_BUNDLE: 1
    steps:
      - uses: actions/checkout@v5
        with:
          # check:compatibility takes the released bundle from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: --channel conda-forge act=0.2.87 actionlint=1.7.12
      - run: echo "$MAMBA_ROOT_PREFIX/envs/tools/bin" >> "$GITHUB_PATH"
      - run: npm ci
      - run: npm run format:check
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run check:unused
      - run: npm test
      - run: npm run check:dist
      - run: npm run check:compatibility
      - run: npm run check:package
      - run: npm run check:browser
      # act runs in a network namespace of its own, which takes root.
      - run: sudo env "PATH=$PATH" npm run check:workflows

  action:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          config: examples/customer-support/agent-spec.yaml
          agent: mock
