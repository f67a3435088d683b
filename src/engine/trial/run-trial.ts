import { asBlocked } from '../../base/errors.ts';
import type { GatewayResult } from '../../gateway/trial-gateway.ts';
import { AGENT_TRACK, type Recording } from '../../recording/store/recording-store.ts';
import type { Contract } from '../../types/contract.ts';
import type { Outcome } from '../../types/outcome.ts';
import type { Failure, TrialReport } from '../../types/report.ts';
import type { TrialTrace } from '../../types/trace.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { TrialAgents } from '../suite/trial-agents.ts';
import { check } from './check.ts';
import { type Keeper, newRecording } from './keep.ts';
import { play } from './play.ts';
import { Tracks } from './tracks.ts';
import { maskTrial, reportTrial } from './trial-report.ts';

export interface TrialPlan {
  contract: Contract;
  agents: TrialAgents;
  keeper: Keeper;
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
  const old = keeper.recorded.get(index);
  const tracks = new Tracks(run, old);

  const played = await play(run, plan, tracks).catch(asBlocked);
  if (played.kind === 'stale' && !plan.mayGoLive) return null;
  const checked = played.kind === 'done' ? await check(run, plan, tracks, played.value) : played;
  const recording = newRecording(run, index, old, tracks);
  const failed = checked.kind === 'done' && checked.value.length > 0;
  const unstored = recording && (await keeper.keep(recording, failed));

  if (unstored) return { outcome: unstored, tracks };
  if (played.kind !== 'done') return { outcome: played, tracks };
  run.knownTools.learn(played.value.trace);
  if (checked.kind !== 'done') return { outcome: checked, tracks };
  const facts = { index, failures: checked.value, recording: recording ?? old };
  return { outcome: report(run, played.value.trace, tracks, facts), tracks };
}

function report(
  run: RunContext,
  trace: TrialTrace,
  tracks: Tracks,
  { recording, ...facts }: { index: number; failures: Failure[]; recording?: Recording },
): Outcome<TrialReport> {
  const source = sourceOf(tracks.played.get(AGENT_TRACK)?.exchanges ?? []);
  const evidence = source !== 'none' && recording;
  const trial = reportTrial(trace, {
    ...facts,
    source,
    recording: evidence ? { id: evidence.id, recordedAt: evidence.recordedAt } : null,
  });
  try {
    // Checks see the real values; whatever is shown or stored does not.
    return { kind: 'done', value: maskTrial(trial, run.redactor) };
  } catch (slowPattern) {
    return asBlocked(slowPattern);
  }
}

function sourceOf(exchanges: GatewayResult['exchanges']): TrialReport['source'] {
  const [first] = exchanges;
  if (first === undefined) return 'none';
  return exchanges.every(({ source }) => source === first.source) ? first.source : 'mixed';
}
