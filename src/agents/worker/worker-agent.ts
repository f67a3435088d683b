import { lookUp } from '../../base/collections.ts';
import { parseDuration } from '../../base/duration.ts';
import { InfrastructureError } from '../../base/errors.ts';
import { waitAtMost } from '../../base/within-time.ts';
import type { JsonObject } from '../../types/json.ts';
import type { TrialTrace } from '../../types/trace.ts';
import type { AgentSetting, PreparedAgent, Trial } from '../agent.ts';
import type { CommandLine, ProcessConfig } from '../config-schemas.ts';
import { LateCalls, WIND_DOWN_MS } from '../process/late-calls.ts';
import { withStderr } from '../process/start-process.ts';
import type { Wiring } from '../process/wiring.ts';
import { runTurns } from '../run-turns.ts';
import { readAnswer } from '../trace/reported-trace.ts';
import { type Kind, Pool } from './pool.ts';

/** Agents whose processes outlive their trials. */
export class Workers {
  readonly #wiring: Wiring;
  readonly #pool: Pool;
  readonly #lateCalls = new LateCalls();
  readonly #kinds = new Map<string, Promise<Kind>>();

  constructor(wiring: Wiring, { warn }: AgentSetting) {
    this.#wiring = wiring;
    this.#pool = new Pool(warn);
  }

  /** `name` is for messages, and `given` is the `agentConfig` as it was written. */
  async prepare(
    name: string,
    command: CommandLine,
    config: ProcessConfig,
    given: JsonObject,
  ): Promise<PreparedAgent> {
    const { cwd, env, upstreams, keyEnv, proxy, model, readyTimeout = '' } = config;
    const identity = [name, cwd, env, upstreams, keyEnv, proxy, model];
    const key = JSON.stringify([command, identity]);
    const kind = await lookUp(this.#kinds, key, async () => {
      const program = await this.#wiring.prepare(command, config);
      const made: Kind = {
        ...program,
        name,
        identity,
        readyTimeoutMs: parseDuration(readyTimeout),
      };
      // The first shows whether the agent loads. The others start when a trial needs them.
      if (this.#kinds.size === 1) await this.#pool.start(made);
      if (made.failure) throw made.failure;
      return made;
    });
    return {
      exclusive: false,
      missingKeys: kind.plan.missingKeys,
      run: (trial) => this.#run(kind, trial, given, config.afterReply),
    };
  }

  async close(): Promise<void> {
    await this.#lateCalls.drain();
    await this.#pool.close();
  }

  async #run(
    kind: Kind,
    trial: Trial,
    config: JsonObject,
    afterReply?: string,
  ): Promise<TrialTrace> {
    const { session, index, vars, gateway } = trial;
    const member = await gateway.state.clock.without(this.#pool.take(kind, trial));
    const { worker, wires } = member;
    const context = { session, trial: index, seed: trial.seed(), vars, config };
    let answering: Promise<unknown> = Promise.resolve();
    let log = '';
    try {
      return await runTurns(trial, {
        async say(input, history) {
          const reply = worker.ask({ input, history, ...context, services: wires?.services });
          answering = reply.catch(() => {});
          const { result, error } = await reply;
          if (error) throw new Error(typeof error === 'string' ? error : JSON.stringify(error));
          if (result === undefined) throw new Error('the reply has neither result nor error');
          return readAnswer(result);
        },
        afterReply: this.#lateCalls.watch(trial, afterReply),
        async end() {
          // Still at work on this trial, the worker would make its calls during the next.
          const isLate = (await waitAtMost(WIND_DOWN_MS, answering, 'late')) === 'late';
          if (isLate || worker.hasEnded) await worker.stop();
          return (log = await worker.takeLog());
        },
      });
    } catch (cause) {
      if (!(cause instanceof InfrastructureError)) throw cause;
      throw new InfrastructureError(withStderr(`${kind.name}: ${cause.message}.`, log), { cause });
    } finally {
      await this.#pool.giveBack(member);
    }
  }
}
