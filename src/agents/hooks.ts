import { InfrastructureError } from '../base/errors.ts';
import { formatDuration } from '../base/format.ts';
import type { AgentSetting } from './agent.ts';
import { planKeys } from './provider-keys.ts';

/** Runs a shell line in the spec's folder. Any failure is an `InfrastructureError`. */
export async function runHook(
  name: 'beforeEach' | 'afterEach',
  line: string,
  trial: {
    contract: string;
    index: number;
    session: string;
    timeoutMs: number;
    signal?: AbortSignal;
  },
  setting: AgentSetting,
): Promise<void> {
  const { describeCommand, startProcess, withStderr } = await import('./process/start-process.ts');
  const running = await startProcess({
    command: line,
    cwd: setting.dir,
    env: {
      ...setting.env,
      // A hook's model calls are not recorded, so in replay it must not be able to make any.
      ...(setting.keyless ? planKeys(setting.env, setting).changes : {}),
      AGENTSPEC_CONTRACT: trial.contract,
      AGENTSPEC_TRIAL: String(trial.index),
      AGENTSPEC_SESSION: trial.session,
    },
  });

  let stoppedBecause: string | undefined;
  let stopping: Promise<void> | undefined;
  const stop = (reason: string): void => {
    stoppedBecause ??= reason;
    stopping ??= running.stop();
  };
  const limit = `did not finish within ${formatDuration(trial.timeoutMs)}`;
  const timer = setTimeout(stop, trial.timeoutMs, limit);
  // A signal of our own, since Node warns of a leak once ten hooks listen to the run's.
  const interruption = AbortSignal.any(trial.signal ? [trial.signal] : []);
  interruption.onabort = () => stop('was interrupted');
  if (interruption.aborted) stop('was interrupted');

  const { code, description } = await running.exit;
  clearTimeout(timer);
  interruption.onabort = null;
  await stopping;
  if (code === 0 && stoppedBecause === undefined) return;
  const message = `the ${name} hook ${describeCommand(line)} ${stoppedBecause ?? description}.`;
  throw new InfrastructureError(withStderr(message, running.takeStderr()));
}
