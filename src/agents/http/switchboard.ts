import { refusal } from '../../gateway/http/build-response.ts';
import type { Trial } from '../agent.ts';

export const TRIAL_HEADER = 'x-agentspec-trial';

interface Connection {
  /** A model call came without the header while this trial ran, so its trace may lack a call. */
  sawUnlabelledCall: boolean;
  close(): void;
}

/** Hands the model calls of a service, which has one gateway URL, to the trials that they serve. */
export interface Switchboard {
  connect(trial: Trial): Connection;
  handle: (request: Request) => Promise<Response>;
}

export function createSwitchboard(byHeader: boolean): Switchboard {
  const connections = new Map<Trial, Connection>();
  return {
    connect(trial) {
      const connection: Connection = {
        sawUnlabelledCall: false,
        close: () => void connections.delete(trial),
      };
      connections.set(trial, connection);
      return connection;
    },
    async handle(request) {
      const label = request.headers.get(TRIAL_HEADER);
      const trial = [...connections.keys()].find(({ session }) => !byHeader || session === label);
      if (trial) return trial.gateway.fetch(request);
      if (label === null)
        for (const connection of connections.values()) connection.sawUnlabelledCall = true;
      return refusal('this call belongs to no running trial.');
    },
  };
}
