import { entryOf } from '../../src/baseline/entry.ts';
import { fingerprintOf } from '../../src/stats/fingerprint.ts';
import type { Gate } from '../../src/types/contract.ts';
import type { ContractReport, Report, RunFacts, TrialReport } from '../../src/types/report.ts';

export const DEFAULT_GATE: Gate = {
  sample: 5,
  passRate: 0.8,
  recheck: 20,
  adaptive: true,
  confidence: null,
};

const NOW = '2026-01-01T00:00:00.000Z';
const NO_SPEND = {
  liveCalls: 0,
  replayedCalls: 0,
  liveTokens: 0,
  replayedTokens: 0,
  liveCost: null,
  replayedCost: null,
};

let recordings = 0;

/** A live trial, with a recording of its own. */
export function trial(overrides: Partial<TrialReport> = {}): TrialReport {
  const fields = {
    index: 0,
    passed: (overrides.error ?? null) === null,
    toolsCalled: ['search_kb'],
    toolsKnown: true,
    output: 'Done.',
    tokens: 1450,
    steps: 2,
    latency: 1000,
    error: null,
    failures: [],
    source: 'live' as const,
    recording: { id: `r${recordings++}`, recordedAt: NOW },
    conversation: [],
    stderr: null,
    ...overrides,
  };
  return { ...fields, fingerprint: fingerprintOf(fields) };
}

export const trials = (count: number, overrides: Partial<TrialReport> = {}) =>
  Array.from({ length: count }, (_, index) => trial({ index, ...overrides }));

export function contract(
  name: string,
  trials: TrialReport[],
  overrides: Partial<ContractReport> = {},
): ContractReport {
  return {
    name,
    id: name,
    position: 0,
    file: 'agent-spec.yaml',
    line: 1,
    verdict: 'pass',
    reason: null,
    quarantined: false,
    regression: false,
    gate: DEFAULT_GATE,
    passRate: 1,
    interval: [0, 1],
    stoppedEarly: false,
    divergence: null,
    trials,
    spend: NO_SPEND,
    judgeSpend: NO_SPEND,
    warnings: [],
    hashes: { input: 'input', rules: 'rules' },
    baseline: null,
    ...overrides,
  };
}

/** A report as it reaches the baseline: the totals and the verdict are worked out afterwards. */
export function report(contracts: ContractReport[], run: Partial<RunFacts> = {}): Report {
  return {
    schemaVersion: 1,
    verdict: 'pass',
    baseline: 'skipped',
    run: {
      version: '1.0.0',
      spec: 'agent-spec.yaml',
      agent: 'mock',
      overrides: { agent: null, model: null },
      mode: 'auto',
      filter: null,
      shard: null,
      suiteHash: 'suite',
      failOnDrift: false,
      startedAt: NOW,
      durationMs: 0,
      ...run,
    },
    totals: {} as Report['totals'],
    evidence: null,
    comparison: null,
    drift: [],
    changes: [],
    unchecked: [],
    updated: null,
    warnings: [],
    contracts,
  };
}

export const baselineOf = (contracts: ContractReport[]) =>
  new Map(contracts.map((one) => [one.id, entryOf(one)]));
