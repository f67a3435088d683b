import { BlockedError, InfrastructureError, InputError } from '../../base/errors.ts';
import type { AgentSetting, BuiltIn } from '../agent.ts';
import type { PythonConfig } from '../config-schemas.ts';
import { Wiring } from '../process/wiring.ts';
import { type PythonFunction, runnerCommand } from './python.ts';
import { Workers } from './worker-agent.ts';

/** An agent that is a function in a Python file. */
export function openPythonAgent(
  target: PythonFunction,
  setting: AgentSetting,
): BuiltIn<PythonConfig> {
  const wiring = new Wiring(setting);
  const workers = new Workers(wiring, setting);
  return {
    async prepare(config, given) {
      const command = runnerCommand('agent', target, setting.dir, config.python);
      return workers.prepare(target.file, command, config, given).catch((cause: unknown) => {
        if (cause instanceof BlockedError) throw cause;
        // As for a JavaScript module that does not load.
        throw cause instanceof InfrastructureError ? new InputError(cause.message) : cause;
      });
    },
    async close() {
      await workers.close();
      await wiring.close();
    },
  };
}
