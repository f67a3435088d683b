import type { PreparedAgent, Trial } from '../../agents/agent.ts';
import { runHook } from '../../agents/hooks.ts';
import { InfrastructureError } from '../../base/errors.ts';
import {
  type GatewayResult,
  openTrialGateway,
  type TrialGateway,
} from '../../gateway/trial-gateway.ts';
import type { Exchange } from '../../types/exchange.ts';
import type { TrialTrace } from '../../types/trace.ts';
import type { Blocked } from '../contract/sample-trials.ts';
import type { RunContext } from '../suite/run-context.ts';

export const INTERRUPTED = 'The run was interrupted. Finished trials are kept: run again to go on.';

/** Hooks and judges are not the agent, so a contract's short time-out is not theirs. */
export const HELPER_TIMEOUT_MS = 300_000;

export interface Play {
  agent: PreparedAgent;
  recorded: readonly Exchange[];
  live: boolean;
  timeoutMs: number;
}

export interface Played<T> {
  traffic: GatewayResult;
  end: { kind: 'done'; value: T } | { kind: 'restart' } | Blocked;
}

/** Lets `work` run an agent behind a gateway of its own. */
export async function play<T>(
  run: RunContext,
  { agent, recorded, live, timeoutMs }: Play,
  work: (gateway: TrialGateway) => Promise<T>,
): Promise<Played<T>> {
  const { redactor, upstream, signal } = run;
  const settings = run.suite.cassettes;
  const gateway = openTrialGateway({
    recorded,
    live,
    timeoutMs,
    settings,
    redactor,
    upstream,
    signal,
  });
  let end: Played<T>['end'];
  let traffic: GatewayResult;
  try {
    end = await work(gateway).then((value) => ({ kind: 'done', value }), asBlocked);
  } finally {
    traffic = await gateway.close();
  }

  // What the gateway saw outranks what the agent made of it.
  const { outcome } = traffic;
  if (signal.aborted) end = { kind: 'error', reason: INTERRUPTED };
  else if (outcome.kind === 'restart') end = outcome;
  else if (outcome.kind === 'error') end = { kind: 'error', reason: outcome.message };
  else if (outcome.kind === 'unrecordable') end = stopPaying(run, outcome.message);
  else if (outcome.kind === 'stale') {
    end = {
      kind: 'stale',
      reason: staleReason(recorded.length > 0, outcome.why, agent.missingKeys),
    };
  }
  return { traffic, end };
}

/** Runs the agent between the suite's hooks. `untidy` is the failure of the one after it. */
export async function playBetweenHooks(
  run: RunContext,
  request: Play,
  trial: Omit<Trial, 'gateway'>,
): Promise<(Played<TrialTrace> & { untidy: Blocked | void }) | Blocked> {
  const { index, session } = trial;
  const hook = async (
    name: 'beforeEach' | 'afterEach',
    signal?: AbortSignal,
  ): Promise<Blocked | void> => {
    const line = run.suite[name];
    if (line === null) return;
    const facts = { index, session, timeoutMs: HELPER_TIMEOUT_MS, signal };
    return runHook(name, line, facts, run.setting).catch(asBlocked);
  };

  const unready = await hook('beforeEach', run.signal);
  if (unready) return unready;
  const played = await play(run, request, (gateway) => request.agent.run({ ...trial, gateway }));
  // Cleaning up matters most after an interruption, so this hook gets no signal.
  return { ...played, untidy: await hook('afterEach') };
}

/** For a trial that was paid for and cannot be stored: the next would most likely go the same way. */
export function stopPaying({ storage }: RunContext, cause: string): Blocked {
  storage.fault ??= `Live calls were stopped, since a trial could not be stored: ${cause}`;
  return { kind: 'error', reason: storage.fault };
}

export function asBlocked(thrown: unknown): Blocked {
  if (thrown instanceof InfrastructureError) return { kind: 'error', reason: thrown.message };
  throw thrown;
}

function staleReason(
  hasRecording: boolean,
  why: 'not-allowed' | 'no-key',
  missingKeys: string[],
): string {
  const cause = hasRecording
    ? 'The request differs from its recording'
    : 'There is no recording yet';
  if (why === 'not-allowed') {
    return `${cause}, and replay mode never goes live. Run in auto mode with a key, and commit the cassettes.`;
  }
  const [only, ...others] = missingKeys;
  const key = only !== undefined && others.length === 0 ? only : "the provider's key";
  return `${cause}, and there is no key to go live. Set ${key} in the environment (not in a .env file), run again, and commit the cassettes.`;
}
