import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { InfrastructureError, InputError } from '../../base/errors.ts';
import type { Baseline } from '../../baseline/baseline-file.ts';
import { unknownToolWarnings } from '../../checks/unknown-tools.ts';
import type { ContractReport } from '../../types/report.ts';
import { runContract, unrunContract } from '../contract/run-contract.ts';
import type { RunContext } from './run-context.ts';
import type { Selected } from './select-contracts.ts';
import { withCasts } from './trial-agents.ts';

/** The contracts' reports, in the suite's order. A damaged file ends the run through `stop`. */
export async function runContracts(
  run: RunContext,
  selected: readonly Selected[],
  baseline: Baseline | null,
  stop: AbortController,
): Promise<ContractReport[]> {
  run.onProgress({ kind: 'started', contracts: selected.length });
  const announce = (contract: ContractReport): ContractReport => {
    run.onProgress({ kind: 'contract', contract });
    return contract;
  };
  const wanted = selected.map(({ contract }) => contract).filter(({ skip }) => !skip);

  try {
    const reports = await withCasts(run, wanted, (casts) =>
      // Enough contracts at once to keep every slot busy, and few enough to bound memory.
      pLimit(run.slot.concurrency * 2).map(selected, async (item) => {
        const cast = casts.get(item.contract);
        if (!cast) return announce(unrunContract(run, item, 'skipped'));
        // A replay never waits, so signals, timers and the collector would get no turn.
        await setImmediate();
        const plan = { ...item, cast, accepted: baseline?.get(item.contract.id) };
        // Not thrown here: the other trials must end first, and store what they have.
        const report = await runContract(run, plan).catch((thrown: unknown) => stop.abort(thrown));
        return report && !stop.signal.aborted ? announce(report) : null;
      }),
    );
    stop.signal.throwIfAborted();
    return selected.flatMap((item, at) => {
      const report = reports[at];
      return report ? withToolWarnings(run, item, report) : [];
    });
  } catch (thrown) {
    if (thrown instanceof InputError) throw new InputError(run.redactor.maskJson(thrown.problems));
    if (!(thrown instanceof InfrastructureError)) throw thrown;
    // The agent could not be started at all.
    return selected.map((item) =>
      announce(
        item.contract.skip
          ? unrunContract(run, item, 'skipped')
          : unrunContract(run, item, 'error', thrown.message),
      ),
    );
  }
}

/** Left to the end, since a tool may show itself only in another contract's trials. */
function withToolWarnings(
  run: RunContext,
  { contract }: Selected,
  report: ContractReport,
): ContractReport {
  if (run.knownTools === null || report.trials.length === 0) return report;
  return {
    ...report,
    warnings: [...report.warnings, ...unknownToolWarnings(contract, run.knownTools)],
  };
}
