import type { OpenProxy, RunProxy } from '../../services/proxy/run-proxy.ts';
import type { AgentSetting } from '../agent.ts';
import type { ProcessConfig } from '../config-schemas.ts';
import { PRESETS } from '../model/presets.ts';
import type { ProcessPlan } from './process-plan.ts';

/** The proxy of an adapter that starts processes. Its code is loaded only when one needs it. */
export class ProcessProxy {
  readonly #setting: AgentSetting;
  #starting: Promise<RunProxy> | undefined;

  constructor(setting: AgentSetting) {
    this.#setting = setting;
  }

  /** Undefined when variables alone bring every call that must be seen. */
  async prepare(plan: ProcessPlan, config: ProcessConfig): Promise<OpenProxy | undefined> {
    const { services, keyless } = this.#setting;
    const lacksVariable = services?.services.some(({ env, command }) => !env && !command);
    const isForServices = lacksVariable === true || services?.network === 'recorded';
    // A replay must reach no provider, but an ordinary one should not pay for a proxy.
    const catchesProviders = config.proxy ?? (keyless && plan.goesRound);
    if (!catchesProviders && !isForServices) return undefined;
    const proxy = await (this.#starting ??= this.#start());
    const presets = Object.values(PRESETS).flatMap(({ baseURL }) => baseURL ?? []);
    const providers = [...plan.upstreams.values(), ...presets].map((url) => new URL(url));
    return proxy.prepare({ ...plan, providers, catchesProviders });
  }

  async close(): Promise<void> {
    (await this.#starting)?.close();
  }

  async #start(): Promise<RunProxy> {
    const { startRunProxy } = await import('../../services/proxy/run-proxy.ts');
    return startRunProxy(this.#setting);
  }
}
