import type { TrialReport } from '../types/report.ts';
import { movesArgument } from './arguments/values.ts';
import { type BaselineEntry, identityOf, summarise, type TrialSummary } from './entry.ts';

export interface Sides {
  before: TrialSummary[];
  /** Empty when the run only repeated the baseline. */
  after: TrialSummary[];
}

/**
 * The trials that can show a change. One that replays a recording of the baseline's with the same
 * result is left out of both sides. Leaving it in the baseline alone would be unfair: when a tool's
 * result changes, only the trials that call the tool run anew, and they would seem to have gained it.
 * Trials that were merely added, as by a larger `sample`, are set against the whole baseline.
 */
export function evidenceOf(entry: BaselineEntry, trials: readonly TrialReport[]): Sides {
  const current = trials.map(summarise);
  const kept = new Map(entry.trials.map((trial) => [identityOf(trial), trial]));
  const repeats = new Set(
    current
      .filter((trial) => {
        const same = trial.recording === null ? undefined : kept.get(identityOf(trial));
        return same && !movesArgument(entry.trials, same, trial);
      })
      .map(identityOf),
  );
  const isEvidence = (trial: TrialSummary): boolean => !repeats.has(identityOf(trial));
  const after = current.filter(isEvidence);
  if (after.length === 0) return { before: [], after };
  const replaced = entry.trials.filter(isEvidence);
  return { before: replaced.length > 0 ? replaced : entry.trials, after };
}
