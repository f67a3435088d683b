import type { Trial } from '../agent.ts';

export const TRIAL_HEADER = 'x-agentspec-trial';

/** Tells which trial a service's call is for, since the service has one address for them all. */
export class Switchboard {
  readonly running = new Set<Trial>();
  /** A call came without the header while these ran, so their traces may lack a call. */
  readonly sawUnlabelledCall = new WeakSet<Trial>();
  readonly #byHeader: boolean;

  constructor(byHeader: boolean) {
    this.#byHeader = byHeader;
  }

  readonly trialOf = (request: Request): Trial | undefined => {
    const label = request.headers.get(TRIAL_HEADER);
    const trial = [...this.running].find(({ session }) => !this.#byHeader || session === label);
    if (!trial && label === null) for (const each of this.running) this.sawUnlabelledCall.add(each);
    return trial;
  };
}
