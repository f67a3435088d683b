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

export interface Program {
  plan: ProcessPlan;
  /** `holder` is asked at each call, for the trial that the process serves just then. */
  wire(holder: () => Trial | undefined): Promise<Wires>;
}

/** Brings the calls of processes that serve one trial at a time to that trial. */
export class Wiring {
  readonly #setting: AgentSetting;
  readonly #proxy: ProcessProxy;
  #loopback: Promise<Loopback> | undefined;

  constructor(setting: AgentSetting) {
    this.#setting = setting;
    this.#proxy = new ProcessProxy(setting);
  }

  async prepare(command: CommandLine, config: ProcessConfig): Promise<Program> {
    const { services, startUp } = this.#setting;
    const plan = await planProcess(command, config, this.#setting);
    const loopback = await (this.#loopback ??= startLoopback());
    const openProxy = await this.#proxy.prepare(plan, config);
    return {
      plan,
      async wire(holder) {
        const desk = services && (() => holder()?.services ?? services.outsideTrials);
        const ports = desk && (await services.http.listen(desk));
        const servers = desk && (await services.mcp.offer(desk));
        let whileStarting: Fetch | undefined;
        const askModel = async (request: Request): Promise<Response> =>
          (whileStarting ?? holder()?.gateway.fetch)?.(request) ??
          refusal('this call belongs to no running trial.');
        const mounted = mountUpstreams(plan, loopback, askModel);
        const env = { ...mounted.env, ...servers?.env, ...ports?.env };
        const trials = {
          get running() {
            return [holder() ?? []].flat();
          },
          trialOf: holder,
          askModel,
        };
        const proxied = await openProxy?.(trials, env);
        return {
          env: { ...PYTHON_DEFAULTS, ...env, ...proxied?.env },
          services: { ...ports?.urls, ...servers?.urls },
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
