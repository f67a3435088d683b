import { protocolOf } from '../../wire/protocols.ts';
import { carriesDummyKey } from '../http/request-keys.ts';
import type { Stage, TrialState } from './stage.ts';

const OPENAI_HOST = 'api.openai.com';

export interface Admission {
  recorded: readonly unknown[];
  /** Whether a call that matches no recorded one may go to the provider. */
  live: boolean;
  /** The key variables that are not set, for the advice on a stale trial. */
  missingKeys?: readonly string[];
}

/** Lets a call go live, or ends the trial because it cannot. */
export function admitStage({ session, log, ending }: TrialState, admission: Admission): Stage {
  const { recorded, live, missingKeys = [] } = admission;
  const goStale = (obstacle: string, advice: string): null => {
    const cause =
      recorded.length > 0 ? 'The request differs from its recording' : 'There is no recording yet';
    const reason = `${cause}, and ${advice}, and commit the cassettes.`;
    ending.end({ kind: 'stale', reason }, `no recording matches this request, and ${obstacle}.`);
    return null;
  };

  return (call, next) => {
    const { url, headers } = call.request;
    if (/websocket/i.test(headers.get('upgrade') ?? '')) {
      ending.fail(
        `the agent opened a WebSocket to ${url.host}, and only HTTP calls can be recorded. Have its SDK use HTTP.`,
      );
      return null;
    }
    if (!live) {
      const advice = 'replay mode never goes live. Run in auto mode with a key';
      return goStale('this mode makes no live calls', advice);
    }
    if (carriesDummyKey(call.request)) {
      const key = missingKeys.length === 1 ? missingKeys[0] : "the provider's key";
      const advice = `there is no key to go live. Set ${key} in the environment (not in a .env file), run again`;
      return goStale('there is no API key', advice);
    }
    // Azure's JavaScript client takes OPENAI_BASE_URL for its endpoint.
    if (url.host === OPENAI_HOST && headers.has('api-key') && !headers.has('authorization')) {
      ending.fail(
        `the agent addressed a call with an Azure key to ${url.host}, and it was not sent. Set AZURE_OPENAI_ENDPOINT, and leave OPENAI_BASE_URL unset.`,
      );
      return null;
    }
    const asked = call.wire.call;
    const canFollowReplay = (): boolean =>
      session.canContinueLive() && !protocolOf(asked).needsProviderState(asked);
    if (log.counts.replayed === 0 || canFollowReplay()) return next(call);
    ending.askToRestart();
    return null;
  };
}
