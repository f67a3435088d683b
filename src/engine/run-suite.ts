import { VERIFY_VARIABLE } from '../base/verify-variable.ts';
import { findRenames } from '../baseline/renames.ts';
import { findConflicts, resolveConflicts } from '../recording/store/conflicts.ts';
import { overBounds, removeLocal } from '../recording/store/prune-local.ts';
import { DEFAULT_CONFIG, type StateLayout, stateLayout } from '../recording/store/state-layout.ts';
import { loadSuite } from '../spec/load-suite.ts';
import type { Report } from '../types/report.ts';
import { checkOptions, type EngineOptions } from './options.ts';
import { unlessNothingRan } from './results/assemble-report.ts';
import { conclude, openBaselines } from './results/conclude.ts';
import { withAllConflicts } from './suite/conflicts.ts';
import { gatherTrials } from './suite/gather-trials.ts';
import { acceptedIn, openStore } from './suite/open-store.ts';
import { hashContract } from './suite/select-contracts.ts';

/**
 * Loads a spec, gathers its trials, and compares them with the baseline. Rejects only when the
 * options, the spec or a stored file is wrong.
 */
export async function runEngine(options: EngineOptions = {}): Promise<Report> {
  const startedAt = new Date();
  checkOptions(options);
  const { config = DEFAULT_CONFIG, cwd = process.cwd() } = options;
  const { dir, agent, model } = options;
  const suite = await loadSuite({ config, cwd, agent, model });
  const layout = stateLayout({ config, cwd, dir }, suite.overrides);
  if (options.resolve) await resolveConflicts(findConflicts(layout));
  return runLoaded(suite, layout, options, startedAt).catch((thrown: unknown) => {
    throw withAllConflicts(thrown, layout, options);
  });
}

async function runLoaded(
  suite: Awaited<ReturnType<typeof loadSuite>>,
  layout: StateLayout,
  options: EngineOptions,
  startedAt: Date,
): Promise<Report> {
  const { file: spec, overrides } = suite;
  const baselines = openBaselines({ spec, overrides }, options, (baseline) =>
    findRenames(baseline, suite.contracts, hashContract),
  );

  const { env = process.env } = options;
  const mode = env[VERIFY_VARIABLE] ? 'replay' : (options.mode ?? 'auto');
  const { accepted: baseline, policy, renames } = baselines;
  const settings = { ...options, env, mode, baseline, policy, startedAt };
  const store = openStore(suite, layout, settings, renames);
  const gathered = await gatherTrials(suite, { ...settings, store });
  for (const contract of gathered.contracts) {
    if (renames.has(contract.id)) contract.formerId = renames.get(contract.id);
  }
  if (mode !== 'live' && gathered.totals.liveCalls > 0) {
    removeLocal(overBounds(layout.localDir, acceptedIn(layout.baselineDir, baseline)));
  }
  return options.shard ? gathered : unlessNothingRan(await conclude(gathered, baselines, options));
}
