import { setMaxListeners } from 'node:events';
import { resolve } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import type { AgentSetting } from '../../agents/agent.ts';
import type { Baseline } from '../../baseline/baseline-file.ts';
import { isFiltered } from '../../baseline/suite-changes.ts';
import { createUpstream, type Upstream } from '../../gateway/upstream/upstream.ts';
import type { RecordingStore } from '../../recording/store/recording-store.ts';
import { createRedactor, type Redactor } from '../../redaction/redactor.ts';
import { secretsInEnvFiles } from '../../redaction/variable-secrets.ts';
import type { Suite } from '../../types/contract.ts';
import type { Environment } from '../../types/environment.ts';
import type { Progress } from '../../types/progress.ts';
import type { Mode } from '../../types/report.ts';
import type { Policy } from '../baseline-gate/policy.ts';
import { type FixedTrials, fixedTrialsOf } from '../contract/fixed-trials.ts';
import type { EngineOptions, Study } from '../options.ts';
import { CachedCalls } from '../replay-drift/cached-calls.ts';
import type { Keeper } from '../trial/keeper.ts';
import { type BudgetKeeper, keepBudget } from './budget.ts';
import { KnownTools } from './known-tools.ts';
import { describeFilter } from './select-contracts.ts';
import { StartUps } from './start-ups.ts';

export const INTERRUPTED = 'The run was interrupted. Finished trials are kept: run again to go on.';

/** What a run is handed. It reads no recording or baseline from the disk itself. */
export interface RunSettings extends EngineOptions {
  env: Environment;
  mode: Mode;
  store: RecordingStore;
  baseline: Baseline | null;
  policy: Policy | null;
  startedAt: Date;
  /** What has already gone of the budget. */
  spent?: { tokens: number; cost: number };
}

/** What all the trials of one run share. */
export interface RunContext {
  suite: Suite;
  mode: Mode;
  store: RecordingStore;
  setting: AgentSetting;
  redactor: Redactor;
  upstream: Upstream;
  budget: BudgetKeeper;
  signal: AbortSignal;
  /** Holds the run to its concurrency. */
  slot: LimitFunction;
  /** What `setting.warn` was given. */
  warnings: ReadonlySet<string>;
  /** What `setting.doubt` was given. */
  doubts: ReadonlySet<string>;
  knownTools: KnownTools;
  isShard: boolean;
  cachedCalls: CachedCalls;
  startUps: StartUps;
  fixedTrials: FixedTrials | null;
  study: Study | undefined;
  onModelCall: EngineOptions['onModelCall'];
  /** Those whose trials used a recording that is not in the cassette yet. */
  unsettled: Set<Keeper>;
  /** Why cassettes could not be written. */
  unstored: Set<string>;
  onProgress: (event: Progress) => void;
}

export function createRunContext(
  suite: Suite,
  settings: RunSettings,
  stop?: AbortSignal,
): RunContext {
  const signal = AbortSignal.any([stop ?? [], settings.signal ?? []].flat());
  setMaxListeners(0, signal);
  const { env, mode, store, onProgress = () => {} } = settings;
  const redactor = createRedactor(suite.cassettes, env);
  const folders = new Set([suite.dir, resolve(settings.cwd ?? '.')]);
  [...folders].flatMap(secretsInEnvFiles).forEach(redactor.addKey);
  const budget = keepBudget(
    suite.budget,
    suite.pricing,
    settings.shard?.count ?? 1,
    settings.spent,
  );
  const warnings = new Set<string>();
  const doubts = new Set<string>();
  const upstream: Upstream = createUpstream({
    signal,
    admit(call) {
      const obstacle = store.obstacle();
      return obstacle === null ? budget.admit(call) : upstream.stopPaying(obstacle).reason;
    },
    onSpend: budget.spend,
    onWait: (ms, reason) => onProgress({ kind: 'waiting', ms, reason: redactor.mask(reason) }),
  });
  const fixedTrials = fixedTrialsOf(settings);
  const isWhole =
    !settings.shard && !settings.only && !isFiltered(describeFilter(settings)) && !fixedTrials;
  const startUps = new StartUps({ suite, mode, store, redactor, upstream, signal }, isWhole);
  return {
    suite,
    startUps,
    fixedTrials,
    study: settings.study,
    onModelCall: settings.onModelCall,
    mode,
    store,
    redactor,
    budget,
    signal,
    warnings,
    doubts,
    onProgress,
    isShard: settings.shard !== undefined,
    unsettled: new Set(),
    unstored: new Set(),
    knownTools: new KnownTools(),
    cachedCalls: new CachedCalls(store, suite.contracts),
    slot: pLimit(settings.concurrency ?? suite.concurrency),
    setting: {
      dir: suite.dir,
      // A copy, since module agents get dummy keys put into process.env.
      env: { ...env },
      keyless: mode === 'replay',
      addSecret: redactor.addKey,
      startUp: (who, work) => startUps.run(who, work),
      warn: (message) => void warnings.add(message),
      doubt: (reason) => void doubts.add(reason),
    },
    upstream,
  };
}
