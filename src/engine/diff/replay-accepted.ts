import { ContractFiles } from '../../recording/store/contract-files.ts';
import type { Report } from '../../types/report.ts';
import type { EngineOptions } from '../options.ts';
import { runEngine } from '../run-suite.ts';
import { baselinesOf, openSuite } from '../suite/open-suite.ts';
import { contractsNamed } from '../suite/select-contracts.ts';

/**
 * Replays the named contracts that have accepted recordings. The others, `without`, are not run: an
 * agent whose calls are not recorded would reach its model.
 */
export async function replayAccepted(
  name: string | undefined,
  options: EngineOptions & { config: string },
): Promise<{ report: Report | null; without: string[] }> {
  const { suite, layout } = await openSuite(options);
  const { accepted: baseline, renames } = baselinesOf(suite, options);
  const isKept = (id: string, recording: string): boolean =>
    [id, renames.get(id) ?? []]
      .flat()
      .some((owner) => new ContractFiles(layout, owner).find(recording));
  const named = contractsNamed(suite, name).filter(({ skip }) => !skip);
  const recorded = named.filter(({ id }) =>
    baseline?.get(id)?.trials.some(({ recording }) => recording && isKept(id, recording)),
  );
  const only = new Set(recorded.map(({ id }) => id));
  return {
    report:
      only.size > 0 ? await runEngine({ ...options, loaded: suite, mode: 'replay', only }) : null,
    without: named.filter(({ id }) => !only.has(id)).map((contract) => contract.name),
  };
}
