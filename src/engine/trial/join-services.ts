import type { TrialGateway } from '../../gateway/trial-gateway.ts';
import { AGENT_TRACK } from '../../recording/store/recording-store.ts';
import type { ServiceStage } from '../../services/ask.ts';
import type { TrialServices } from '../../services/trial-services.ts';
import type { Outcome } from '../../types/outcome.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { TrialPlan } from './run-trial.ts';
import type { Tracks } from './tracks.ts';

/** Opens the services for one play of a trial. Call `close` once the agent's track is closed. */
export function joinServices(
  { suite }: RunContext,
  { contract, services, index, mayGoLive }: TrialPlan,
  tracks: Tracks,
  gateway: TrialGateway,
  stages: ServiceStage[],
): { desk: TrialServices; close(outcome: Outcome<unknown> | null): void } | undefined {
  const opened = services?.open({
    trial: gateway.state,
    index,
    own: () => tracks.followed()?.recording,
    mayGoLive,
    stages,
    hasHooks: [suite, contract].some(({ beforeEach, afterEach }) => beforeEach || afterEach),
  });
  if (!opened) return undefined;
  return {
    desk: opened.desk,
    close(outcome) {
      const modelWentLive = Boolean(tracks.played.get(AGENT_TRACK)?.recording);
      const { toStore, restarts } = opened.close(outcome?.kind === 'done', modelWentLive);
      for (const [name, track] of Object.entries(toStore)) tracks.others.set(name, track);
      // Only the service must be live next time. The model's recording is as good as before.
      if (restarts) tracks.rewind();
    },
  };
}
