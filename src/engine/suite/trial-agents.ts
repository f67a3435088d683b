import type { Agent, PreparedAgent } from '../../agents/agent.ts';
import { openAgent } from '../../agents/open-agent.ts';
import { loadSetup } from '../../agents/setup.ts';
import { prepareChecks } from '../../checks/check-trial.ts';
import { needsJudge } from '../../checks/registry.ts';
import type { Contract } from '../../types/contract.ts';
import type { RunContext } from './run-context.ts';

/** Who runs a contract's trials, and who judges them. */
export interface Cast {
  agent: PreparedAgent;
  judge: PreparedAgent | null;
}

/**
 * Readies everything that the contracts need, so that a missing file or command is found before
 * any trial is paid for, and ends the agents once `work` is done.
 */
export async function withCasts<T>(
  run: RunContext,
  contracts: readonly Contract[],
  work: (casts: ReadonlyMap<Contract, Cast>) => Promise<T>,
): Promise<T> {
  const { suite, setting } = run;
  const undo: (() => unknown)[] = [];
  const open = async (name: string): Promise<Agent> => {
    const agent = await openAgent(name, setting);
    undo.unshift(() => agent.close());
    return agent;
  };
  try {
    const casts = new Map<Contract, Cast>();
    if (contracts.length === 0) return await work(casts);

    if (suite.setup !== null) undo.unshift(await loadSetup(suite.setup, setting));
    const agent = await open(suite.agent);
    for (const warning of await prepareChecks(contracts, suite.dir)) setting.warn(warning);
    const judge =
      suite.judge && contracts.some(needsJudge)
        ? await (await open(suite.judge.agent)).prepare(suite.judge.agentConfig)
        : null;
    for (const contract of contracts) {
      const prepared = await agent.prepare(contract.agentConfig);
      if (prepared.exclusive) run.slot.concurrency = 1;
      casts.set(contract, { agent: prepared, judge: needsJudge(contract) ? judge : null });
    }
    return await work(casts);
  } finally {
    for (const step of undo) await step();
  }
}
