import { setTimeout } from 'node:timers/promises';
import { InfrastructureError } from '../../base/errors.ts';
import { formatDuration } from '../../base/format.ts';
import type { Environment } from '../../types/environment.ts';
import type { ProcessPlan } from '../process/process-plan.ts';
import {
  describeCommand,
  type RunningProcess,
  startProcess,
  withStderr,
} from '../process/start-process.ts';

const POLL_MS = 50;
const PROBE_TIMEOUT_MS = 2000;

export interface Readiness {
  url: string;
  /** Without a URL made for the purpose, any status shows that the service listens. */
  anyStatus: boolean;
  timeoutMs: number;
}

/** A user's service that runs for as long as the run does. */
export interface Service {
  /** Starts it unless it runs. A start that failed is not tried again. */
  ensureRunning(): Promise<void>;
  /** The next `ensureRunning` starts it afresh. */
  stop(): Promise<void>;
  takeStderr(): string;
}

/** `watched` runs each start, and may reject one that went well. */
export function createService(
  plan: ProcessPlan,
  env: Environment,
  readiness: Readiness,
  watched: (start: () => Promise<void>) => Promise<void>,
): Service {
  const name = `the service ${describeCommand(plan.command)}`;
  let starting: Promise<void> | undefined;
  let running: RunningProcess | undefined;

  async function start(): Promise<void> {
    if ((await statusOf(readiness.url)) !== null) {
      throw new InfrastructureError(
        `${name} was not started, since something answers at its address already, and would be tested in its place. Stop that, or remove agentConfig.start.`,
      );
    }
    const started = await startProcess({ ...plan, env });
    running = started;
    const failure = await waitUntilReady(started, readiness);
    if (failure !== null) {
      await started.stop();
      throw new InfrastructureError(withStderr(`${name} ${failure}.`, started.takeStderr()));
    }
  }

  async function startWatched(): Promise<void> {
    try {
      await watched(start);
    } catch (thrown) {
      await running?.stop();
      throw thrown;
    }
    const started = running;
    void started?.exit.then(() => {
      if (running === started) starting = undefined;
    });
  }

  return {
    ensureRunning: () => (starting ??= startWatched()),
    stop: async () => running?.stop(),
    takeStderr: () => running?.takeStderr() ?? '',
  };
}

/** Null once it is ready; else what went wrong. */
async function waitUntilReady(
  service: RunningProcess,
  { url, anyStatus, timeoutMs }: Readiness,
): Promise<string | null> {
  const deadline = performance.now() + timeoutMs;
  while (performance.now() < deadline) {
    const status = await statusOf(url);
    if (status !== null && (anyStatus || status < 300)) return null;
    const exit = await Promise.race([service.exit, setTimeout(POLL_MS)]);
    if (exit) return `${exit.description} before it was ready`;
  }
  return `was not ready within ${formatDuration(timeoutMs)}. Check agentConfig.ready, or raise readyTimeout`;
}

async function statusOf(url: string): Promise<number | null> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    await response.body?.cancel();
    return response.status;
  } catch {
    return null;
  }
}
