import { VERIFY_VARIABLE } from '../base/verify-variable.ts';
import { overBounds, removeLocal } from '../recording/store/prune-local.ts';
import { DEFAULT_CONFIG, stateLayout } from '../recording/store/state-layout.ts';
import { loadSuite } from '../spec/load-suite.ts';
import type { Report } from '../types/report.ts';
import { checkOptions, type EngineOptions } from './options.ts';
import { unlessNothingRan } from './results/assemble-report.ts';
import { conclude, openBaselines } from './results/conclude.ts';
import { gatherTrials } from './suite/gather-trials.ts';
import { acceptedIn, openStore } from './suite/open-store.ts';

/**
 * Loads a spec, gathers its trials, and compares them with the baseline. Rejects only when the
 * options, the spec or a stored file is wrong.
 */
export async function runEngine(options: EngineOptions = {}): Promise<Report> {
  const startedAt = new Date();
  checkOptions(options);
  const { config = DEFAULT_CONFIG, cwd = process.cwd(), env = process.env } = options;
  const { dir, agent, model } = options;
  const suite = await loadSuite({ config, cwd, agent, model });
  const { file: spec, overrides } = suite;
  const baselines = openBaselines({ spec, overrides }, options);

  const mode = env[VERIFY_VARIABLE] ? 'replay' : (options.mode ?? 'auto');
  const layout = stateLayout({ config, cwd, dir }, overrides);
  const { accepted: baseline, policy } = baselines;
  const settings = { ...options, env, mode, baseline, policy, startedAt };
  const store = openStore(suite, layout, settings);
  const gathered = await gatherTrials(suite, { ...settings, store });
  if (mode !== 'live' && gathered.totals.liveCalls > 0) {
    removeLocal(overBounds(layout.localDir, acceptedIn(layout.baselineDir, baseline)));
  }
  return options.shard ? gathered : unlessNothingRan(await conclude(gathered, baselines, options));
}
