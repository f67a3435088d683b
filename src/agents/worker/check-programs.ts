import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { lookUp } from '../../base/collections.ts';
import { messageOf } from '../../base/errors.ts';
import { withinTime } from '../../base/within-time.ts';
import type { Environment } from '../../types/environment.ts';
import type { JsonObject } from '../../types/json.ts';
import type { AgentSetting } from '../agent.ts';
import { pythonConfig } from '../config-schemas.ts';
import { checkProgram } from '../process/process-plan.ts';
import { startProcess, withStderr } from '../process/start-process.ts';
import { PYTHON_DEFAULTS } from '../process/wiring.ts';
import { planKeys } from '../provider-keys.ts';
import { type PythonFunction, runnerCommand } from './python.ts';
import { Worker } from './worker.ts';

/** Gives what the function returned, and the unknown fields of the trace that it read. */
type PythonCheck = (request: object, timeoutMs: number) => Promise<[unknown, string[]]>;

/** Runs the `custom` checks that are not JavaScript. */
export class CheckPrograms {
  readonly #dir: string;
  readonly #env: Environment;
  readonly #functions = new Map<string, Promise<PythonCheck>>();
  readonly #found = new Map<string, Promise<void>>();
  readonly #workers: Worker[] = [];

  constructor(setting: AgentSetting) {
    const { dir, env, keyless } = setting;
    this.#dir = dir;
    this.#env = {
      ...PYTHON_DEFAULTS,
      ...env,
      // Some images set it, and Python would then skip every `assert`.
      PYTHONOPTIMIZE: '',
      // A check's model calls are not recorded, so in replay it must not be able to make any.
      ...(keyless && planKeys(env, setting).changes),
    };
  }

  /** Imports it once, in the Python and the folder that the agent has. */
  load(target: PythonFunction, agentConfig: JsonObject): Promise<PythonCheck> {
    const key = JSON.stringify([target, agentConfig.python, agentConfig.cwd]);
    return lookUp(this.#functions, key, () => this.#load(target, agentConfig));
  }

  find([program = '']: string[]): Promise<void> {
    return lookUp(this.#found, program, () => checkProgram(program, this.#dir, this.#env));
  }

  /** Exit code 0 passes, and 1 fails with what it printed. */
  async run(command: string[], input: object, timeoutMs: number): Promise<object> {
    const launch = { command, cwd: this.#dir, env: this.#env, input: JSON.stringify(input) };
    const running = await startProcess(launch);
    const { code, description, stdout } = await withinTime(timeoutMs, running.exit).finally(() =>
      running.stop(),
    );
    const stderr = running.takeStderr();
    if (code !== 0 && code !== 1) throw new Error(withStderr(`it ${description}`, stderr));
    const message = withStderr('', stdout?.trim().slice(0, 2000) || stderr);
    return { pass: code === 0, message: message || `it ${description}` };
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.stop()));
  }

  async #load(target: PythonFunction, { python, cwd }: JsonObject): Promise<PythonCheck> {
    const config = pythonConfig.parse({ python, cwd });
    const command = runnerCommand('check', target, this.#dir, config.python);
    const start = async (): Promise<Worker> => {
      const started = new Worker(target.file);
      this.#workers.push(started);
      await started.start({ command, cwd: resolve(this.#dir, config.cwd ?? '.'), env: this.#env });
      return started;
    };
    let worker = await start();
    const inTurn = pLimit(1);
    return (request, timeoutMs) =>
      inTurn(async (): ReturnType<PythonCheck> => {
        if (worker.hasEnded) worker = await start();
        const reply = await withinTime(timeoutMs, worker.ask(request)).catch(async (cause) => {
          await worker.stop();
          return { error: messageOf(cause) };
        });
        if ('error' in reply) throw new Error(String(reply.error));
        return [reply.result, reply.unknownRead as string[]];
      });
  }
}
