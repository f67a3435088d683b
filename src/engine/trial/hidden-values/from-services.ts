// A service's redacted value replays as a dummy, so an agent that gives it away would pass the ban
// that it broke live.
import type { HiddenValue } from '../../../matching/run-values.ts';
import type { RunContext } from '../../suite/run-context.ts';
import type { Played } from '../play.ts';
import type { TrialPlan } from '../run-trial.ts';

const answersOf = ({ trace }: Played): string =>
  trace.turns.map((turn) => turn.trace.output).join('\n');

/** Whether the findings must be noted, as a replay may give the agent a dummy in this answer. */
export function mayRepeatService({ setting, redactor }: RunContext, played: Played): boolean {
  if (!played.trace.whole.requests?.length || !setting.services) return false;
  const answers = answersOf(played);
  try {
    return redactor.mask(answers) !== answers;
  } catch {
    // A slow pattern: the review meets it too, and reports it.
    return true;
  }
}

/** They count as `maybe`, since playing the trial again would only bring the same dummies. */
export function dummiesSaid(
  run: RunContext,
  { contract }: TrialPlan,
  played: Played,
): HiddenValue[] {
  const dummies = run.setting.services?.dummies.foundIn(answersOf(played)) ?? [];
  if (dummies.length > 0) {
    run.setting.warn(
      `${contract.file}:${contract.line}: the agent's answer repeats a value that was redacted from a service's answer, so the assertions saw a dummy. To check the real value, run with --mode record.`,
    );
  }
  return dummies.map((text) => ({ text, real: 'maybe' }));
}
