import { randomUUID } from 'node:crypto';
import type { Trial } from '../../agents/agent.ts';
import { runHook } from '../../agents/hooks.ts';
import { asBlocked } from '../../base/errors.ts';
import { hashOf } from '../../base/json.ts';
import { openInjections } from '../../inject/trial-injections.ts';
import { AGENT_TRACK } from '../../recording/store/recording-store.ts';
import type { Contract, Suite } from '../../types/contract.ts';
import type { Blocked, Outcome } from '../../types/outcome.ts';
import type { TrialTrace } from '../../types/trace.ts';
import { INTERRUPTED, type RunContext } from '../suite/run-context.ts';
import { joinServices } from './join-services.ts';
import type { TrialPlan } from './run-trial.ts';
import { HELPER_TIMEOUT_MS, type Tracks } from './tracks.ts';
import { UserTrack } from './user/user-track.ts';

export interface Played {
  trial: Omit<Trial, 'gateway'>;
  trace: TrialTrace;
}

/** Runs the agent between the contract's hooks, and those between the suite's. */
export async function play(
  run: RunContext,
  plan: TrialPlan,
  tracks: Tracks,
): Promise<Outcome<Played>> {
  if (run.signal.aborted) return { kind: 'error', reason: INTERRUPTED };
  const { contract, agents, index, mayGoLive } = plan;
  const trial = {
    index,
    seed: () => Number.parseInt(hashOf([contract.id, index]).slice(0, 8), 16) >>> 1,
    session: randomUUID(),
    messages: contract.messages,
    inputs: contract.turns.map(({ input }) => input),
    vars: contract.vars,
  };
  const hook = async (
    owner: Suite | Contract,
    name: 'beforeEach' | 'afterEach',
    signal?: AbortSignal,
  ): Promise<Blocked | void> => {
    const line = owner[name];
    if (!line) return;
    const facts = {
      contract: contract.name,
      index,
      session: trial.session,
      timeoutMs: HELPER_TIMEOUT_MS,
      signal,
    };
    return runHook(name, line, facts, run.setting).catch(asBlocked);
  };

  const beforeEachError = await hook(run.suite, 'beforeEach', run.signal);
  if (beforeEachError) return beforeEachError;
  const ownError = await hook(contract, 'beforeEach', run.signal);
  if (ownError) {
    await hook(run.suite, 'afterEach');
    return ownError;
  }
  const { agent } = agents;
  const injections = contract.inject && openInjections(contract.inject);
  const watch = plan.watch.open(plan, tracks);
  const track = tracks.open(AGENT_TRACK, {
    agent,
    mayGoLive,
    timeoutMs: contract.timeoutMs,
    stages: (history) => [
      ...(injections?.stages(history) ?? []),
      ...(plan.stages ?? []),
      ...watch.stages,
    ],
  });
  const { gateway } = track;
  const services = joinServices(run, plan, tracks, gateway, [
    ...(injections ? [injections.serviceStage] : []),
    run.cachedCalls.serviceStage,
  ]);
  const { user } = contract;
  const simulated =
    user &&
    agents.user &&
    new UserTrack({ user, player: agents.user, trial, mayGoLive, tracks, agentGateway: gateway });
  const running = agent.run({
    ...trial,
    user: user && { ...user, ...(simulated && { next: simulated.next }) },
    gateway,
    services: services?.desk,
  });
  const ofAgent = await track.close(running);
  const outcome = simulated ? await simulated.close(ofAgent) : ofAgent;
  services?.close(outcome);
  watch.close(services?.desk.result().unusedWrites ?? []);
  // Cleaning up matters most after an interruption, so these hooks get no signal.
  const cleanUps = [await hook(contract, 'afterEach'), await hook(run.suite, 'afterEach')];
  const afterEachError = cleanUps.find(Boolean);
  if (afterEachError) return afterEachError;

  if (outcome === null) return play(run, plan, tracks);
  if (outcome.kind !== 'done') return outcome;
  const trace = injections?.finish(outcome.value, run.suite.agent === 'mock') ?? outcome.value;
  return { kind: 'done', value: { trial, trace } };
}
