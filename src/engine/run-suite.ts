import { VERIFY_VARIABLE } from '../base/verify-variable.ts';
import { findConflicts, resolveConflicts } from '../recording/store/conflicts.ts';
import { overBounds, removeLocal } from '../recording/store/prune-local.ts';
import type { Report } from '../types/report.ts';
import { checkOptions, type EngineOptions } from './options.ts';
import { unlessNothingRan } from './results/assemble-report.ts';
import { conclude } from './results/conclude.ts';
import { withAllConflicts } from './suite/conflicts.ts';
import { gatherTrials } from './suite/gather-trials.ts';
import { acceptedIn, openStore } from './suite/open-store.ts';
import { baselinesOf, type OpenedSuite, openSuite } from './suite/open-suite.ts';

/**
 * Loads a spec, gathers its trials, and compares them with the baseline. Rejects only when the
 * options, the spec or a stored file is wrong.
 */
export async function runEngine(options: EngineOptions = {}): Promise<Report> {
  const startedAt = new Date();
  checkOptions(options);
  const { suite, layout } = await openSuite(options);
  if (options.resolve) await resolveConflicts(findConflicts(layout));
  return runLoaded({ suite, layout }, options, startedAt).catch((thrown: unknown) => {
    throw withAllConflicts(thrown, layout, options);
  });
}

async function runLoaded(
  { suite, layout }: OpenedSuite,
  options: EngineOptions,
  startedAt: Date,
): Promise<Report> {
  const baselines = baselinesOf(suite, options);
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
