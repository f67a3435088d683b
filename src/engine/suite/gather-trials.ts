import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { asBlocked, InputError } from '../../base/errors.ts';
import { ConflictError } from '../../base/stored-file.ts';
import { VERSION } from '../../base/version.ts';
import type { LoadedSuite } from '../../spec/load-suite.ts';
import type { ContractReport, Report } from '../../types/report.ts';
import { SuiteGate } from '../baseline-gate/suite-gate.ts';
import { runContract, unrunContract } from '../contract/run-contract.ts';
import { EditLog } from '../edits/edit-log.ts';
import { assembleReport } from '../results/assemble-report.ts';
import { createRunContext, INTERRUPTED, type RunContext, type RunSettings } from './run-context.ts';
import { describeFilter, type Selected, selectContracts } from './select-contracts.ts';
import { shardSources } from './shard-sources.ts';
import { endRun, startRun } from './start-run.ts';

/** Runs a suite's contracts, and reports them in the suite's order, compared with nothing yet. */
export async function gatherTrials(suite: LoadedSuite, settings: RunSettings): Promise<Report> {
  const { selected, suiteHash } = selectContracts(suite, settings);
  const sources = settings.shard && shardSources(suite, settings.env);
  // A damaged file ends the run through this, once the other trials have stored what they have.
  const stop = new AbortController();
  const run = createRunContext(suite, settings, stop.signal);
  const edits = new EditLog(run);
  const announce = (contract: ContractReport): ContractReport => {
    run.onProgress({ kind: 'contract', contract });
    return contract;
  };

  run.onProgress({ kind: 'started', contracts: selected.length });
  const undo: (() => unknown)[] = [];
  let contracts: ContractReport[];
  try {
    const wanted = selected.map(({ contract }) => contract).filter(({ skip }) => !skip);
    const { allAgents, exclusive } = await startRun(run, wanted, undo);
    const suiteGate = new SuiteGate(suite.contracts, settings.policy);
    const first = new Set(settings.first);
    const isLater = ({ contract }: Selected): number => Number(!first.has(contract.id));
    const queue = selected.toSorted((a, b) => isLater(a) - isLater(b));
    // Enough contracts at once to keep every slot busy, and few enough to bound memory. Contracts
    // that take turns on a service might each have it restarted.
    const reports = await pLimit(exclusive ? 1 : run.slot.concurrency * 2).map(
      queue,
      async (item) => {
        const agents = allAgents.get(item.contract);
        if (!agents) return announce(unrunContract(run, item, null));
        // A replay never waits, so signals, timers and the collector would never get to run.
        await setImmediate();
        const plan = {
          ...item,
          agents,
          suiteGate,
          edits,
          accepted: settings.baseline?.get(item.contract.id),
        };
        const report = await runContract(run, plan).catch((thrown: unknown) => stop.abort(thrown));
        return report && !stop.signal.aborted ? announce(report) : null;
      },
    );
    stop.signal.throwIfAborted();
    for (const overturned of await suiteGate.finish()) announce(overturned);
    await run.study?.finish(run, allAgents);
    contracts = queue.flatMap(({ contract }, at) => {
      const report = reports[at];
      if (report?.trials.length) report.warnings.push(...run.knownTools.warningsFor(contract));
      return report ?? [];
    });
    contracts.sort((a, b) => a.position - b.position);
  } catch (thrown) {
    if (thrown instanceof ConflictError) throw thrown;
    if (thrown instanceof InputError) throw new InputError(run.redactor.maskJson(thrown.problems));
    // The agent could not be started at all.
    const { kind, reason } = asBlocked(thrown);
    contracts = selected.map((item) => unrunContract(run, item, reason, kind)).map(announce);
  } finally {
    await endRun(run, undo);
  }

  const { startedAt, sample, trial } = settings;
  return assembleReport({
    run: {
      version: VERSION,
      spec: suite.file,
      agent: suite.agent,
      overrides: suite.overrides,
      mode: run.mode,
      ...describeFilter(settings),
      ...(sample && { sample }),
      ...(trial && { trial }),
      shard: settings.shard ?? null,
      suiteHash,
      ...(sources && { sources }),
      failOnDrift: settings.failOnDrift ?? false,
      startedAt: startedAt.toISOString(),
      durationMs: Date.now() - startedAt.getTime(),
    },
    contracts,
    startUp: run.startUps.report(),
    edits: edits.list(contracts, settings.cwd ?? process.cwd()),
    warnings: [...suite.warnings, ...run.warnings].map((text) => run.redactor.mask(text)).sort(),
    unchecked: [...stopReasons(run, contracts), ...run.doubts],
  });
}

/** What cut the run short, if it left any contract unchecked that could fail the run. */
function stopReasons(run: RunContext, contracts: readonly ContractReport[]): string[] {
  const isOpen = ({ verdict, quarantined }: ContractReport): boolean =>
    verdict === 'error' && !quarantined;
  if (run.unstored.size === 0 && !contracts.some(isOpen)) return [];
  const { signal, upstream, budget } = run;
  const interrupted = signal.aborted ? INTERRUPTED : null;
  return [interrupted, upstream.halted(), budget.refusal(), upstream.stopped()]
    .filter((reason) => reason !== null)
    .map((reason) => run.redactor.mask(reason));
}
