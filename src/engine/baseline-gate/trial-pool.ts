import type { Blocked, Outcome } from '../../types/outcome.ts';
import type { TrialReport } from '../../types/report.ts';
import { type Sampling, worstOf } from '../contract/sample-trials.ts';

/**
 * A contract's trials, each run once however often it is asked for. Decisions rest on `first`, the
 * trials in index order, so neither concurrency nor a re-run can change them.
 */
export class TrialPool {
  readonly sampling: Sampling;
  /** By index. Null is a recording that no longer replays. */
  readonly #outcomes: (Outcome<TrialReport> | null | undefined)[] = [];

  constructor(sampling: Sampling) {
    this.sampling = sampling;
  }

  async run(index: number, mayGoLive: boolean): Promise<Outcome<TrialReport> | null> {
    const earlier = this.#outcomes[index];
    if (earlier || (earlier === null && !mayGoLive)) return earlier;
    return (this.#outcomes[index] = await this.sampling.runTrial(index, mayGoLive));
  }

  /** Trials 0 to `count - 1`, live if need be. Fewer if one could not run: see `blocked`. */
  async first(count: number): Promise<TrialReport[]> {
    const runs = [];
    for (let index = this.unbroken().length; index < count; index++)
      runs.push(this.run(index, true));
    await Promise.all(runs);
    return this.unbroken().slice(0, count);
  }

  replace(trial: TrialReport): void {
    this.#outcomes[trial.index] = { kind: 'done', value: trial };
  }

  /** All that have run, in index order. */
  trials(): TrialReport[] {
    return this.#outcomes.filter((outcome) => outcome?.kind === 'done').map(({ value }) => value);
  }

  /** Those before the first gap. */
  unbroken(): TrialReport[] {
    return this.trials().filter(({ index }, at) => index === at);
  }

  /** Why a trial could not run, if one could not. */
  blocked(): Blocked | undefined {
    return worstOf(this.#outcomes);
  }
}
