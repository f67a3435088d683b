import { TRIAL_HEADER } from '../../gateway/http/forward-headers.ts';
import type { Trial } from '../agent.ts';

/** Tells which trial a service's call is for, since the service has one address for them all. */
export class Switchboard {
  readonly running = new Set<Trial>();
  /** A call came without the header while these ran, so their traces may lack a call. */
  readonly sawUnlabelledCall = new WeakSet<Trial>();
  /** Trials run at once, and are told apart by the header. */
  readonly overlaps: boolean;

  constructor(overlaps: boolean) {
    this.overlaps = overlaps;
  }

  readonly trialOf = (request: Request): Trial | undefined => {
    const label = request.headers.get(TRIAL_HEADER);
    const trial = [...this.running].find(({ session }) => !this.overlaps || session === label);
    if (!trial && label === null) for (const each of this.running) this.sawUnlabelledCall.add(each);
    return trial;
  };
}
