import { setMaxListeners } from 'node:events';
import { messageOf } from '../../base/errors.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Outcome } from '../../types/outcome.ts';

export const DONE: Outcome = { kind: 'done', value: undefined };

/**
 * The first thing that ends a trial decides its outcome. Nothing that the agent does next (a
 * retry, another provider, an apology) can change that, since it follows from what went wrong.
 */
export class TrialEnding {
  outcome = DONE;
  /** The replayed start cannot be continued live, so the trial is to be played again from nothing. */
  restart = false;
  /** What any further call is told; null while the trial runs. */
  told: string | null = null;
  readonly #controller = new AbortController();
  readonly #redactor: Redactor;
  readonly #onEnd: () => void;

  constructor(redactor: Redactor, onEnd: () => void) {
    this.#redactor = redactor;
    this.#onEnd = onEnd;
    // SDKs add a listener for each call, and an agent may make any number at once.
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  end(outcome: Outcome, told: string): void {
    if (this.told !== null) return;
    this.outcome = outcome;
    this.told = told;
    this.#onEnd();
    this.#controller.abort(new DOMException(told, 'AbortError'));
  }

  /** Takes an error or a message, and never throws: timers and listeners call it. */
  fail(cause: unknown): void {
    let reason: string;
    try {
      reason = this.#redactor.mask(messageOf(cause));
    } catch (slowPattern) {
      reason = messageOf(slowPattern);
    }
    this.end({ kind: 'error', reason }, reason);
  }

  askToRestart(): void {
    this.restart ||= this.told === null;
    this.fail('the replayed turns cannot be continued, so the trial restarts.');
  }
}
