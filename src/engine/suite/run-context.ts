import pLimit, { type LimitFunction } from 'p-limit';
import type { AgentSetting } from '../../agents/agent.ts';
import { VERIFY_VARIABLE } from '../../base/verify-variable.ts';
import { createUpstream, type Upstream } from '../../gateway/upstream/upstream.ts';
import type { StateLayout } from '../../recording/store/state-layout.ts';
import { createRedactor, type Redactor } from '../../redaction/redactor.ts';
import type { Suite } from '../../types/contract.ts';
import type { Mode, Progress } from '../../types/report.ts';
import type { EngineOptions } from '../engine-options.ts';
import { type BudgetKeeper, keepBudget } from './budget.ts';

/** What all the trials of one run share. */
export interface RunContext {
  suite: Suite;
  mode: Mode;
  layout: StateLayout;
  setting: AgentSetting;
  redactor: Redactor;
  upstream: Upstream;
  budget: BudgetKeeper;
  /** Once a trial could not be stored, no more are paid for. */
  storage: { fault: string | null };
  signal: AbortSignal;
  /** Holds the run to its concurrency. */
  slot: LimitFunction;
  warnings: Set<string>;
  /** Tools that the agent declared or called in any trial; null until one has shown its tools. */
  knownTools: Set<string> | null;
  onProgress: (event: Progress) => void;
}

export function createRunContext(
  suite: Suite,
  layout: StateLayout,
  signal: AbortSignal,
  options: EngineOptions,
): RunContext {
  const { env = process.env, onProgress = () => {} } = options;
  const mode = env[VERIFY_VARIABLE] ? 'replay' : (options.mode ?? 'auto');
  const redactor = createRedactor(suite.cassettes, env);
  const budget = keepBudget(suite.budget, suite.pricing, options.shard?.count ?? 1);
  const storage: RunContext['storage'] = { fault: null };
  const warnings = new Set<string>();
  return {
    suite,
    mode,
    layout,
    redactor,
    budget,
    storage,
    signal,
    warnings,
    onProgress,
    knownTools: null,
    slot: pLimit(options.concurrency ?? suite.concurrency),
    setting: {
      dir: suite.dir,
      // A copy, since module agents get placeholders put into process.env.
      env: { ...env },
      keyless: mode === 'replay',
      addSecret: (value) => redactor.addSecret(value),
      warn: (message) => void warnings.add(message),
    },
    upstream: createUpstream({
      signal,
      admit: (call) => storage.fault ?? budget.admit(call),
      onSpend: budget.spend,
      onWait: (ms, reason) => onProgress({ kind: 'waiting', ms, reason: redactor.mask(reason) }),
    }),
  };
}
