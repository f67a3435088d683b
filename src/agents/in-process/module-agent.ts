import { resolve } from 'node:path';
import { BlockedError, InputError, messageOf } from '../../base/errors.ts';
import { isObject } from '../../base/json.ts';
import type { JsonObject } from '../../types/json.ts';
import type { TrialContext } from '../../types/trace.ts';
import type { Agent, AgentSetting } from '../agent.ts';
import type { AdapterFactory } from '../registry.ts';
import { runTurns } from '../run-turns.ts';
import { readAnswer } from '../trace/reported-trace.ts';
import { createHost, type Host } from './host.ts';

type RunAgent = (input: string, context: TrialContext) => unknown;

/** An agent that is a JavaScript or TypeScript module's default export. */
export function openModuleAgent(file: string, setting: AgentSetting): Agent {
  return openInProcess(setting, async (host) => {
    const exports = await host.load(resolve(setting.dir, file));
    const run = runOf(exports.default);
    if (run) return run;
    throw new InputError({
      file,
      message: 'its default export must be a function (input, context), or an object with run().',
    });
  });
}

export function openRegisteredAgent(
  name: string,
  create: AdapterFactory,
  setting: AgentSetting,
): Agent {
  return openInProcess(setting, async (host, config) => {
    let adapter: unknown;
    try {
      adapter = await host.start([name, config], () => create(structuredClone(config)));
    } catch (cause) {
      if (cause instanceof BlockedError) throw cause;
      throw new InputError(`the adapter ${name} could not be made: ${messageOf(cause)}`, { cause });
    }
    const run = runOf(adapter);
    if (run) return run;
    throw new InputError(`the function registered as ${name} must return an object with run().`);
  });
}

function openInProcess(
  setting: AgentSetting,
  load: (host: Host, config: JsonObject) => Promise<RunAgent>,
): Agent {
  const host = createHost(setting);
  return {
    async prepare(config) {
      const ownKeys = [config.keyEnv].flat().filter((name) => typeof name === 'string');
      const missingKeys = host.provideKeys(ownKeys);
      const run = await load(host, config);
      return {
        exclusive: false,
        missingKeys,
        run(trial) {
          let stack = '';
          return runTurns(trial, {
            say: (input, history) =>
              host
                .run(trial, config, history, async (context) => run(input, context))
                .then(readAnswer, (thrown: unknown) => {
                  // What the agent would have printed, had it crashed in a process of its own.
                  if (thrown instanceof Error) stack = thrown.stack ?? '';
                  throw thrown;
                }),
            end: async () => (trial.gateway.signal.aborted ? '' : stack),
          });
        },
      };
    },
    close: async () => host.close(),
  };
}

function runOf(agent: unknown): RunAgent | undefined {
  if (typeof agent === 'function') return agent as RunAgent;
  return isObject(agent) && typeof agent.run === 'function'
    ? (agent.run as RunAgent).bind(agent)
    : undefined;
}
