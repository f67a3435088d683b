import { asBlocked } from '../../base/errors.ts';
import { trialWarnings } from '../../checks/trial-warnings.ts';
import type { Stage } from '../../gateway/stages/stage.ts';
import type { GatewayResult } from '../../gateway/trial-gateway.ts';
import { AGENT_TRACK, revisionOf } from '../../recording/store/recording-store.ts';
import type { ContractServices } from '../../services/contract-services.ts';
import type { Contract } from '../../types/contract.ts';
import type { Outcome } from '../../types/outcome.ts';
import type { TrialReport } from '../../types/report.ts';
import type { ReplayWatch } from '../replay-drift/replay-watch.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { TrialAgents } from '../suite/trial-agents.ts';
import { unsentMessages } from './unsent-messages.ts';
import { playAndCheck } from './hidden-values/play-and-check.ts';
import { newRecording } from './keep.ts';
import type { Keeper } from './keeper.ts';
import { Tracks } from './tracks.ts';
import { maskTrial, reportTrial } from './trial-report.ts';
import { withArguments } from './with-arguments.ts';

export interface TrialPlan {
  contract: Contract;
  agents: TrialAgents;
  keeper: Keeper;
  services?: ContractServices;
  watch: ReplayWatch;
  /** For the agent's calls, ahead of the recordings. */
  stages?: Stage[];
  index: number;
  /** False for a trial that is tried only because it has a recording. */
  mayGoLive: boolean;
}

export interface TrialRun {
  outcome: Outcome<TrialReport>;
  tracks: Tracks;
}

/** Plays a trial, checks it, and keeps what was paid for. Null if it needed to go live, and may not. */
export async function runTrial(run: RunContext, plan: TrialPlan): Promise<TrialRun | null> {
  const { keeper, index } = plan;
  const tracks = new Tracks(run, keeper, index);

  const { played, checked, notes } = await playAndCheck(run, plan, tracks);
  if (played.kind === 'stale' && !plan.mayGoLive) return null;
  const exchanges = tracks.played.get(AGENT_TRACK)?.exchanges ?? [];
  const made = newRecording(run, index, tracks, notes);
  const replayed = played.kind === 'done' && exchanges.length > 0 ? tracks.followed() : undefined;
  const recording = made ?? replayed?.recording;
  const failed = checked.kind === 'done' && checked.value.length > 0;
  const isNew = made !== null && run.mode !== 'replay';
  const use = { lender: replayed?.lender, isNew, failed, firstCall: exchanges[0]?.call };
  const unstored = recording && (await keeper.keep({ ...use, recording }));

  if (unstored) return { outcome: unstored, tracks };
  if (played.kind !== 'done') return { outcome: played, tracks };
  run.knownTools.learn(played.value.trace);
  for (const warning of trialWarnings(plan.contract, played.value.trace)) run.setting.warn(warning);
  for (const warning of unsentMessages(plan.contract, exchanges)) run.setting.warn(warning);
  if (checked.kind !== 'done') return { outcome: checked, tracks };
  const source = sourceOf(exchanges);
  const evidence = source === 'none' ? undefined : recording;
  // So that the merge can tell which of the recordings with this id to put into the cassette.
  const revision = run.isShard && evidence && revisionOf(evidence);
  const trial = reportTrial(played.value.trace, {
    index,
    source,
    failures: checked.value,
    recording: evidence
      ? { id: evidence.id, recordedAt: evidence.recordedAt, ...(revision && { revision }) }
      : null,
  });
  try {
    // Checks see the real values; whatever is shown or stored does not.
    const value = withArguments(maskTrial(trial, run.redactor), played.value.trace, tracks, run);
    run.study?.see(plan.contract, played.value.trace, value);
    return { outcome: { kind: 'done', value }, tracks };
  } catch (slowPattern) {
    return { outcome: asBlocked(slowPattern), tracks };
  }
}

function sourceOf(exchanges: GatewayResult['exchanges']): TrialReport['source'] {
  const [first] = exchanges;
  if (first === undefined) return 'none';
  return exchanges.every(({ source }) => source === first.source) ? first.source : 'mixed';
}
