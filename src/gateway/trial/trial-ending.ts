import { setMaxListeners } from 'node:events';
import { messageOf } from '../../base/errors.ts';
import type { Redactor } from '../../redaction/redactor.ts';

export type Outcome =
  | { kind: 'done' }
  | { kind: 'stale'; why: 'not-allowed' | 'no-key' }
  | { kind: 'error'; message: string }
  /** The trial ran to its end, but its live turns could not be made safe to store. */
  | { kind: 'unrecordable'; message: string }
  | { kind: 'restart' };

/**
 * The first thing that ends a trial decides its outcome. Nothing that the agent does next (a
 * retry, another provider, an apology) can change that, since it follows from what went wrong.
 */
export class TrialEnding {
  outcome: Outcome = { kind: 'done' };
  /** What any further call is told; null while the trial runs. */
  reason: string | null = null;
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

  /** Takes an error or a message, and never throws: timers and listeners call it. */
  fail(cause: unknown): void {
    let message: string;
    try {
      message = this.#redactor.mask(messageOf(cause));
    } catch (slowPattern) {
      message = messageOf(slowPattern);
    }
    this.#end({ kind: 'error', message }, message);
  }

  goStale(why: 'not-allowed' | 'no-key'): void {
    const obstacle = why === 'no-key' ? 'there is no API key' : 'this mode makes no live calls';
    this.#end({ kind: 'stale', why }, `no recording matches this request, and ${obstacle}.`);
  }

  restart(): void {
    this.#end(
      { kind: 'restart' },
      'the replayed turns cannot be continued, so the trial restarts.',
    );
  }

  /** A time-out is the agent's own behaviour, to be judged like any other. */
  timeOut(): void {
    this.#end({ kind: 'done' }, 'the trial timed out.');
  }

  close(): void {
    this.reason ??= 'the trial has ended.';
  }

  #end(outcome: Outcome, reason: string): void {
    if (this.reason !== null) return;
    this.outcome = outcome;
    this.reason = reason;
    this.#onEnd();
    this.#controller.abort(new DOMException(reason, 'AbortError'));
  }
}
