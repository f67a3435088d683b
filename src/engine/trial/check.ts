import { asBlocked, InfrastructureError } from '../../base/errors.ts';
import { checkTrial } from '../../checks/check-trial.ts';
import type { Outcome } from '../../types/outcome.ts';
import type { Failure } from '../../types/report.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { HiddenValueReview } from './hidden-values/review.ts';
import { JudgeQuestions } from './judge-questions.ts';
import type { Played } from './play.ts';
import type { TrialPlan } from './run-trial.ts';
import { HELPER_TIMEOUT_MS, type Tracks } from './tracks.ts';

export const JUDGE_TRACK = 'judge';

/** The assertions that a trace breaks. The judge's calls are a track of their own. */
export async function check(
  run: RunContext,
  plan: TrialPlan,
  tracks: Tracks,
  played: Played,
  hidden?: HiddenValueReview,
): Promise<Outcome<Failure[]>> {
  const { contract, agents } = plan;
  const { judge } = agents;
  const context = { dir: run.suite.dir, programs: agents.programs, review: hidden?.review };
  if (judge === null) {
    const checking = checkTrial(contract, played.trace, { ...context, judge });
    return checking.then((value) => ({ kind: 'done', value }), asBlocked);
  }

  const questions = new JudgeQuestions(run.setting.warn);
  const mayGoLive = !hidden?.showsStandIn;
  const player = { agent: judge, mayGoLive, timeoutMs: HELPER_TIMEOUT_MS, questions };
  const track = tracks.open(JUDGE_TRACK, player);
  const ask = async (prompt: string): Promise<string> => {
    const { gateway } = track;
    questions.ask(prompt);
    const { index, seed, session } = played.trial;
    const { whole } = await judge.run({
      index,
      seed,
      session,
      inputs: [prompt],
      vars: {},
      gateway,
    });
    // Thrown, so that it is not stored: it would be an error on every later run.
    if (whole.error !== null) throw new InfrastructureError(whole.error);
    return whole.output;
  };
  const outcome = await track.close(checkTrial(contract, played.trace, { ...context, judge: ask }));
  if (outcome === null) return check(run, plan, tracks, played, hidden);
  if (outcome.kind === 'done') return outcome;
  return { kind: outcome.kind, reason: `While judging: ${outcome.reason}` };
}
