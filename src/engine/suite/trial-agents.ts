import type { Agent, PreparedAgent } from '../../agents/agent.ts';
import { openAgent } from '../../agents/open-agent.ts';
import { loadSetup } from '../../agents/setup.ts';
import type { CheckPrograms } from '../../agents/worker/check-programs.ts';
import { prepareChecks } from '../../checks/check-trial.ts';
import { needsJudge } from '../../checks/registry.ts';
import type { Contract, Suite } from '../../types/contract.ts';
import type { RunContext } from './run-context.ts';

/** Who plays a contract's trials, and who judges them. */
export interface TrialAgents {
  agent: PreparedAgent;
  user: PreparedAgent | null;
  judge: PreparedAgent | null;
  programs: () => Promise<CheckPrograms>;
}

/**
 * Readies everything that the contracts need, so that a missing file or command is found before
 * any trial is paid for. Puts what ends each agent at the front of `undo`, also when it rejects.
 */
export async function openTrialAgents(
  { suite, setting }: RunContext,
  contracts: readonly Contract[],
  undo: (() => unknown)[],
): Promise<Map<Contract, TrialAgents>> {
  const open = async (name: string): Promise<Agent> => {
    const agent = await openAgent(name, setting);
    undo.unshift(() => agent.close());
    return agent;
  };
  const agents = new Map<Contract, TrialAgents>();
  if (contracts.length === 0) return agents;

  if (suite.setup !== null) undo.unshift(await loadSetup(suite.setup, setting));
  const agent = await open(suite.agent);
  let opening: Promise<CheckPrograms> | undefined;
  const programs = (): Promise<CheckPrograms> =>
    (opening ??= import('../../agents/worker/check-programs.ts').then(
      ({ CheckPrograms }) => new CheckPrograms(setting),
    ));
  undo.unshift(async () => (await opening)?.close());
  for (const warning of await prepareChecks(contracts, suite.dir, programs)) setting.warn(warning);
  const helper = async (who: Suite['judge'], isNeeded: boolean): Promise<PreparedAgent | null> =>
    who && isNeeded ? (await open(who.agent)).prepare(who.agentConfig) : null;
  const judge = await helper(suite.judge, contracts.some(needsJudge));
  const user = await helper(
    suite.simulatedUser,
    contracts.some((contract) => contract.user),
  );
  for (const contract of contracts) {
    const prepared = await agent.prepare(contract.agentConfig);
    agents.set(contract, {
      agent: prepared,
      user,
      judge: needsJudge(contract) ? judge : null,
      programs,
    });
  }
  return agents;
}
