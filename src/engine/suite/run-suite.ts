import { setMaxListeners } from 'node:events';
import { VERSION } from '../../base/version.ts';
import { DEFAULT_CONFIG, stateLayout } from '../../recording/store/state-layout.ts';
import { loadSuite } from '../../spec/load-suite.ts';
import type { ContractReport, Report } from '../../types/report.ts';
import { checkOptions, type EngineOptions } from '../engine-options.ts';
import { assembleReport } from '../results/assemble-report.ts';
import { conclude, openBaselines } from '../results/conclude.ts';
import { INTERRUPTED } from '../trial/play-trial.ts';
import { createRunContext, type RunContext } from './run-context.ts';
import { runContracts } from './run-contracts.ts';
import { selectContracts } from './select-contracts.ts';

export type { EngineOptions };

/** Runs a spec's contracts. Rejects only when the options, the spec or a stored file is wrong. */
export async function runEngine(options: EngineOptions): Promise<Report> {
  const startedAt = new Date();
  checkOptions(options);
  const { config = DEFAULT_CONFIG, cwd = process.cwd(), dir, agent, model, shard } = options;
  const suite = await loadSuite({ config, cwd, agent, model });
  const { selected, suiteHash } = selectContracts(suite, options);
  const { file: spec, overrides } = suite;
  const baselines = openBaselines({ spec, overrides }, options);

  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, options.signal ?? []].flat());
  setMaxListeners(0, signal);
  const run = createRunContext(
    suite,
    stateLayout({ config, cwd, dir }, overrides),
    signal,
    options,
  );
  const contracts = await runContracts(run, selected, baselines.accepted, stop);

  const report = assembleReport({
    run: {
      version: VERSION,
      spec,
      agent: suite.agent,
      overrides,
      mode: run.mode,
      filter: options.filter || null,
      shard: shard ?? null,
      suiteHash,
      failOnDrift: options.failOnDrift ?? false,
      startedAt: startedAt.toISOString(),
      durationMs: Date.now() - startedAt.getTime(),
    },
    contracts,
    warnings: [...suite.warnings, ...run.warnings]
      .map((warning) => run.redactor.mask(warning))
      .sort(),
    unchecked: stopReasons(run, contracts),
  });
  return shard ? report : conclude(report, baselines, options);
}

/** What cut the run short, if it left any contract unchecked that could fail the run. */
function stopReasons(run: RunContext, contracts: readonly ContractReport[]): string[] {
  if (!contracts.some(({ verdict, quarantined }) => verdict === 'error' && !quarantined)) return [];
  const { signal, upstream, budget, storage } = run;
  return [signal.aborted ? INTERRUPTED : null, upstream.halted(), budget.refusal(), storage.fault]
    .filter((reason) => reason !== null)
    .map((reason) => run.redactor.mask(reason));
}
