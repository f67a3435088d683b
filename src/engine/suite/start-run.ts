import { asBlocked } from '../../base/errors.ts';
import type { Contract } from '../../types/contract.ts';
import { openServices } from './open-services.ts';
import type { RunContext } from './run-context.ts';
import { openTrialAgents, type TrialAgents } from './trial-agents.ts';

/** Starts the services and agents that the contracts need. `endRun` must follow, also if it rejects. */
export async function startRun(
  run: RunContext,
  contracts: readonly Contract[],
  undo: (() => unknown)[],
): Promise<{ allAgents: Map<Contract, TrialAgents>; exclusive: boolean }> {
  await openServices(run, undo);
  const allAgents = await openTrialAgents(run, contracts, undo);
  const exclusive = [...allAgents.values()].some(
    ({ agent, user }) => agent.exclusive || user?.exclusive,
  );
  if (exclusive || run.setting.services?.mcp.needsTrialsInTurn) run.slot.concurrency = 1;
  return { allAgents, exclusive };
}

export async function endRun(run: RunContext, undo: readonly (() => unknown)[]): Promise<void> {
  // The suite's own rounds add trials to contracts that were done, and a stop leaves some undone.
  for (const keeper of run.unsettled) await keeper.settle(false);
  for (const step of undo) await step();
  await run.startUps.settle().catch((thrown: unknown) => {
    run.unstored.add(run.upstream.stopPaying(asBlocked(thrown).reason).reason);
  });
}
