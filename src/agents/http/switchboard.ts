import { refusal } from '../../gateway/http/build-response.ts';
import type { Trial } from '../agent.ts';

export const TRIAL_HEADER = 'x-agentspec-trial';

interface Line {
  /** A model call came without the header while this trial ran, so its trace may lack a call. */
  sawUnlabelledCall: boolean;
  hangUp(): void;
}

/** Hands the model calls of a service, which has one gateway URL, to the trials that they serve. */
export interface Switchboard {
  connect(trial: Trial): Line;
  handle: (request: Request) => Promise<Response>;
}

export function createSwitchboard(byHeader: boolean): Switchboard {
  const lines = new Map<Trial, Line>();
  return {
    connect(trial) {
      const line: Line = { sawUnlabelledCall: false, hangUp: () => void lines.delete(trial) };
      lines.set(trial, line);
      return line;
    },
    async handle(request) {
      const label = request.headers.get(TRIAL_HEADER);
      const trial = [...lines.keys()].find(({ session }) => !byHeader || session === label);
      if (trial) return trial.gateway.fetch(request);
      if (label === null) for (const line of lines.values()) line.sawUnlabelledCall = true;
      return refusal('this call belongs to no running trial.');
    },
  };
}
