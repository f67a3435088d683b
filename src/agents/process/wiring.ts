import { refusal } from '../../gateway/http/build-response.ts';
import { type Loopback, startLoopback } from '../../gateway/transports/loopback.ts';
import type { Environment, Fetch } from '../../types/environment.ts';
import type { AgentSetting, Trial } from '../agent.ts';
import type { CommandLine, ProcessConfig } from '../config-schemas.ts';
import { mountUpstreams, planProcess, type ProcessPlan } from './process-plan.ts';
import { ProcessProxy } from './process-proxy.ts';

/** Unless the user sets them. The order of a `set` would change a prompt with each start. */
export const PYTHON_DEFAULTS: Environment = {
  PYTHONHASHSEED: '0',
  PYTHONIOENCODING: 'utf-8',
  PYTHONUNBUFFERED: '1',
};

/** The addresses of one process: its own gateway, services and proxy. */
export interface Wires {
  /** To start it with. */
  env: Environment;
  /** Where it finds each service, by name. */
  services: Record<string, string>;
  /** Until `start` is done, the process's model calls are its start-up's. */
  starting(identity: unknown, start: () => Promise<void>): Promise<void>;
  /** Stops the MCP servers that a trial has used. */
  release(): Promise<void>;
  close(): Promise<void>;
}

/** The trials of a process that may serve several at once. */
interface Served {
  running: Iterable<Trial>;
  /** It is not stopped when a trial is given up, so it may well go on with that one. */
  overlaps: boolean;
  trialOf: (request: Request) => Trial | undefined;
}

const STRAY_CALL =
  'The agent called a model outside its trials. The call was refused, and no contract has checked it. If it follows a reply, set agentConfig.afterReply to how long it may take to come.';

export interface Program {
  plan: ProcessPlan;
  /** A function is asked at each call, for the one trial that the process serves just then. */
  wire(served: Served | (() => Trial | undefined)): Promise<Wires>;
}

/** Brings the calls of processes to the trials that they serve. */
export class Wiring {
  readonly #setting: AgentSetting;
  readonly #proxy: ProcessProxy;
  #loopback: Promise<Loopback> | undefined;

  constructor(setting: AgentSetting) {
    this.#setting = setting;
    this.#proxy = new ProcessProxy(setting);
  }

  async prepare(command: CommandLine, config: ProcessConfig): Promise<Program> {
    const { services, startUp, warn, doubt } = this.#setting;
    const plan = await planProcess(command, config, this.#setting);
    const loopback = await (this.#loopback ??= startLoopback());
    const openProxy = await this.#proxy.prepare(plan, config);
    return {
      plan,
      async wire(served) {
        const isShared = typeof served !== 'function';
        const trials = isShared ? served : oneAtATime(served);
        const ports = await services?.http.listen(
          (request) => trials.trialOf(request)?.services ?? services.outsideTrials,
        );
        const servers = isShared
          ? undefined
          : await services?.mcp.offer(() => served()?.services ?? services.outsideTrials);
        const mcp = isShared ? services?.mcp.share() : servers;
        let whileStarting: Fetch | undefined;
        let hasServed = false;
        const askModel = async (request: Request): Promise<Response> => {
          if (whileStarting) return whileStarting(request);
          const trial = trials.trialOf(request);
          hasServed ||= trial !== undefined;
          if (trial) return trial.gateway.fetch(request);
          // A health check that lists the models does nothing that a contract could check.
          if (request.method === 'POST') (hasServed && !trials.overlaps ? doubt : warn)(STRAY_CALL);
          return refusal('this call belongs to no running trial.');
        };
        const mounted = mountUpstreams(plan, loopback, askModel);
        const env = { ...mounted.env, ...mcp?.env, ...ports?.env };
        const proxied = await openProxy?.({ ...trials, askModel }, env);
        return {
          env: { ...PYTHON_DEFAULTS, ...env, ...proxied?.env },
          services: { ...ports?.urls, ...mcp?.urls },
          starting: (identity, start) =>
            startUp({ identity, missingKeys: plan.missingKeys }, (fetch) => {
              whileStarting = fetch;
              return start().finally(() => (whileStarting = undefined));
            }),
          release: async () => servers?.release(),
          async close() {
            mounted.unmount();
            proxied?.close();
            ports?.close();
            await servers?.close();
          },
        };
      },
    };
  }

  async close(): Promise<void> {
    await this.#proxy.close();
    await (await this.#loopback)?.close();
  }
}

function oneAtATime(holder: () => Trial | undefined): Served {
  return {
    overlaps: false,
    running: { [Symbol.iterator]: () => [holder() ?? []].flat().values() },
    trialOf: holder,
  };
}
