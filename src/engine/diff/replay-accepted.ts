import { readBaseline } from '../../baseline/baseline-file.ts';
import { findRenames, withRenames } from '../../baseline/renames.ts';
import { ContractFiles } from '../../recording/store/contract-files.ts';
import { stateLayout } from '../../recording/store/state-layout.ts';
import { loadSuite } from '../../spec/load-suite.ts';
import type { Report } from '../../types/report.ts';
import type { EngineOptions } from '../options.ts';
import { runEngine } from '../run-suite.ts';
import { contractsNamed, hashContract } from '../suite/select-contracts.ts';

/**
 * Replays the named contracts that have accepted recordings. The others, `without`, are not run: an
 * agent whose calls are not recorded would reach its model.
 */
export async function replayAccepted(
  name: string | undefined,
  options: EngineOptions & { config: string },
): Promise<{ report: Report | null; without: string[] }> {
  const where = { cwd: process.cwd(), ...options };
  const suite = await loadSuite(where);
  const layout = stateLayout(where, suite.overrides);
  const stored = readBaseline(layout.baselineDir);
  const renames = findRenames(stored, suite.contracts, hashContract);
  const baseline = withRenames(stored, renames);
  const isKept = (id: string, recording: string): boolean =>
    [id, renames.get(id) ?? []]
      .flat()
      .some((owner) => new ContractFiles(layout, owner).find(recording));
  const named = contractsNamed(suite, name).filter(({ skip }) => !skip);
  const recorded = named.filter(({ id }) =>
    baseline.get(id)?.trials.some(({ recording }) => recording && isKept(id, recording)),
  );
  const only = new Set(recorded.map(({ id }) => id));
  return {
    report: only.size > 0 ? await runEngine({ ...where, mode: 'replay', only }) : null,
    without: named.filter(({ id }) => !only.has(id)).map((contract) => contract.name),
  };
}
