import { findRenames } from '../../baseline/renames.ts';
import {
  DEFAULT_CONFIG,
  type StateLayout,
  stateLayout,
} from '../../recording/store/state-layout.ts';
import { type LoadedSuite, loadSuite } from '../../spec/load-suite.ts';
import type { Suite } from '../../types/contract.ts';
import type { EngineOptions } from '../options.ts';
import { type Baselines, openBaselines } from '../results/conclude.ts';
import { hashContract } from './select-contracts.ts';

export interface OpenedSuite {
  suite: LoadedSuite;
  layout: StateLayout;
}

/** The spec that the options name, and where its state is kept. */
export async function openSuite(options: EngineOptions): Promise<OpenedSuite> {
  const { config = DEFAULT_CONFIG, cwd = process.cwd(), dir, agent, model } = options;
  const suite = options.loaded ?? (await loadSuite({ config, cwd, agent, model }));
  return { suite, layout: stateLayout({ config, cwd, dir }, suite.overrides) };
}

/** With the entries of renamed contracts under their new ids. */
export function baselinesOf(suite: Suite, options: EngineOptions): Baselines {
  return openBaselines({ spec: suite.file, overrides: suite.overrides }, options, (baseline) =>
    findRenames(baseline, suite.contracts, hashContract),
  );
}
