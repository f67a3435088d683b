import { asBlocked } from '../../../base/errors.ts';
import { AGENT_TRACK, type Checked, USER_TRACK } from '../../../recording/store/recording-store.ts';
import type { Outcome } from '../../../types/outcome.ts';
import type { Failure } from '../../../types/report.ts';
import type { RunContext } from '../../suite/run-context.ts';
import { check } from '../check.ts';
import { play, type Played } from '../play.ts';
import type { TrialPlan } from '../run-trial.ts';
import type { Tracks } from '../tracks.ts';
import { dummiesSaid, mayRepeatService } from './from-services.ts';
import { HiddenValueReview } from './review.ts';

interface Attempt {
  played: Outcome<Played>;
  checked: Outcome<Failure[]>;
  /** For the recording, where it hides a value of an answer. */
  notes?: Checked;
}

/** Plays a trial and checks it. If that needs a value that its recording hides, it is played live. */
export async function playAndCheck(
  run: RunContext,
  plan: TrialPlan,
  tracks: Tracks,
): Promise<Attempt> {
  const played = await play(run, plan, tracks).catch(asBlocked);
  if (played.kind !== 'done') return { played, checked: played };
  const hidden = [
    ...(tracks.played.get(AGENT_TRACK)?.hiddenValues ?? []),
    ...(tracks.played.get(USER_TRACK)?.hiddenValues ?? []),
    ...dummiesSaid(run, plan, played.value),
  ];
  if (hidden.length === 0 && !mayRepeatService(run, played.value)) {
    return { played, checked: await check(run, plan, tracks, played.value) };
  }

  const before = tracks.followed()?.recording.checked;
  let review: HiddenValueReview;
  try {
    review = new HiddenValueReview(run, played.value.trace, hidden, before);
  } catch (slowPattern) {
    return { played, checked: asBlocked(slowPattern) };
  }
  let checked = await check(run, plan, tracks, played.value, review);
  let unknown = checked.kind === 'stale' && review.showsStandIn ? 'must_satisfy' : undefined;
  if (checked.kind === 'done') {
    checked = { kind: 'done', value: [...review.lostCrash(plan.contract), ...checked.value] };
    unknown = review.unknown(checked.value);
  }
  if (unknown === undefined) return { played, checked, notes: review.toKeep() };

  // A track that is opened again leaves the recording that it had.
  const again = await playAndCheck(run, plan, tracks);
  const isStale = again.played.kind === 'stale';
  // A trial that may not go live is left out, and gives no reason.
  if (!isStale || !plan.mayGoLive) {
    const { file, line } = plan.contract;
    run.setting.warn(
      `${file}:${line}: a recorded answer held a secret or another redacted value, and may have broken ${unknown}. That cannot be checked now, so the verdict rests on other trials. Look for [REDACTED_ in the cassette as it was before this run.`,
    );
  }
  if (!isStale) return again;
  const reason = `The recorded answer holds a placeholder for a redacted value, and ${unknown} was never checked against the value itself. Run in auto mode with a key, and commit the cassettes.`;
  return { played: { kind: 'stale', reason }, checked: { kind: 'stale', reason } };
}
