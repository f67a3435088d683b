import { refusal } from '../../gateway/http/build-response.ts';
import type { Fetch } from '../../types/environment.ts';
import type { AgentSetting, StartUp, Trial } from '../agent.ts';

export const TRIAL_HEADER = 'x-agentspec-trial';

/** Hands the model calls of a service, which has one gateway URL, to the trials that they serve. */
export class Switchboard {
  readonly running = new Set<Trial>();
  /** A model call came without the header while these ran, so their traces may lack a call. */
  readonly sawUnlabelledCall = new WeakSet<Trial>();
  #startUp: Fetch | undefined;

  /** Until the process has started, its calls are its start-up's. */
  starting<T>(setting: AgentSetting, who: StartUp, start: () => Promise<T>): Promise<T> {
    return setting.startUp(who, (fetch) => {
      this.#startUp = fetch;
      return start().finally(() => (this.#startUp = undefined));
    });
  }

  async handle(request: Request, byHeader: boolean): Promise<Response> {
    if (this.#startUp) return this.#startUp(request);
    const trial = this.trialOf(request, byHeader);
    return trial?.gateway.fetch(request) ?? refusal('this call belongs to no running trial.');
  }

  trialOf(request: Request, byHeader: boolean): Trial | undefined {
    const label = request.headers.get(TRIAL_HEADER);
    const trial = [...this.running].find(({ session }) => !byHeader || session === label);
    if (!trial && label === null) for (const each of this.running) this.sawUnlabelledCall.add(each);
    return trial;
  }
}
