import { brokeAlways, type TrialSummary } from '../../baseline/entry.ts';
import type { TrialReport } from '../../types/report.ts';
import { holds } from './history.ts';
import type { TrialPool } from './trial-pool.ts';

/** Time passes anew on a replay, and a judge's verdict can differ only if it was asked anew. */
const UNCERTAIN = /^(completes_within|must_satisfy)-/;

/** Tells replays of the accepted trials from new evidence. `assertions` are those with a history. */
export class AcceptedTrials {
  readonly #trials: readonly TrialSummary[];
  readonly #assertions: readonly string[];

  constructor(trials: readonly TrialSummary[], assertions: readonly string[]) {
    this.#trials = trials;
    this.#assertions = assertions;
  }

  on(assertions: readonly string[]): AcceptedTrials {
    return new AcceptedTrials(this.#trials, assertions);
  }

  /** The accepted trial whose recording this one replayed. */
  originalOf({ recording }: TrialReport): TrialSummary | undefined {
    return this.#trials.find((accepted) => recording && accepted.recording === recording.id);
  }

  isRepeat(trial: TrialReport): boolean {
    const original = this.originalOf(trial);
    return original !== undefined && this.#held(original) === holds(trial, this.#assertions);
  }

  /** Whether one of them was not replayed, as when a change touches only some trials. */
  outnumber(trials: readonly TrialReport[]): boolean {
    const recorded = this.#trials.filter(({ recording }) => recording !== null);
    return recorded.length > trials.filter((trial) => this.originalOf(trial)).length;
  }

  /**
   * Whether the code has broken a trial: with the model held still it passed then, and fails twice
   * now. Where the second replay passes, the first was a blip in something unrecorded, and gives way.
   */
  async areBroken(pool: TrialPool): Promise<boolean> {
    const suspects = pool.trials().filter((trial) => this.#isBroken(trial));
    const verdicts = await Promise.all(
      suspects.map(async (trial) => {
        const again = await pool.sampling.runTrial(trial.index, false);
        if (again?.kind !== 'done') return false;
        if (this.#isBroken(again.value)) return true;
        if (!brokeAlways([trial])) pool.replace(again.value);
        return false;
      }),
    );
    return verdicts.includes(true);
  }

  #isBroken(trial: TrialReport): boolean {
    // An agent that now fails before its first call has left the model no part in it either.
    const original = trial.source === 'none' ? this.#trials[trial.index] : this.originalOf(trial);
    if (!original?.recording || !this.#held(original)) return false;
    const certain = this.#assertions.filter((key) => !UNCERTAIN.test(key));
    return !holds(trial, certain) && !trial.error?.startsWith('timed out');
  }

  #held({ passed, failed }: TrialSummary): boolean {
    return failed ? !failed.some((key) => this.#assertions.includes(key)) : passed;
  }
}
