import type { Exchange } from '../../types/exchange.ts';
import { TimeSpans } from './time-spans.ts';

/** Until the end is nearer than this, the timer need not be moved as the clock jumps. */
const TICK_MS = 1000;

/** How long a trial would have taken with every call live and the provider never in its way. */
export class TrialClock {
  readonly timeoutMs: number;
  timedOut = false;
  readonly #openedAt = performance.now();
  readonly #excused = new TimeSpans();
  readonly #replayed = new TimeSpans();
  readonly #onTimeout: () => void;
  #aheadMs = 0;
  #timer: NodeJS.Timeout | undefined;
  #stoppedAt: number | null = null;

  constructor(timeoutMs: number, onTimeout: () => void) {
    this.timeoutMs = timeoutMs;
    this.#onTimeout = onTimeout;
    this.#setTimer();
  }

  /** Real time, less what was excused. */
  present(): number {
    const now = performance.now();
    return now - this.#openedAt - this.#excused.total + this.#excused.after(now);
  }

  elapsed(): number {
    return this.#stoppedAt ?? this.present() + this.#replayed.total;
  }

  /**
   * The `startMs` of a call that starts now. The recorded run may have been slower between its
   * calls, and a live call must not seem to overlap the replayed ones that it followed.
   */
  position(): number {
    return this.elapsed() + this.#aheadMs;
  }

  /** Takes time off the clock, in moments of `performance.now()`, past or yet to come. */
  excuse(from: number, to: number): void {
    this.#excused.add(from, to);
  }

  addReplayed({ startMs, latencyMs }: Exchange): void {
    this.#replayed.add(startMs, startMs + latencyMs);
    this.#aheadMs = Math.max(this.#aheadMs, startMs + latencyMs - this.elapsed());
    this.check();
  }

  /** Times out if the time is up. The timer alone is late after code that blocks the event loop. */
  check(): void {
    if (this.#stoppedAt !== null) return;
    if (this.elapsed() >= this.timeoutMs) this.runOut();
    else this.#setTimer();
  }

  runOut(): void {
    if (this.#stoppedAt !== null) return;
    this.#stoppedAt = Math.max(this.elapsed(), this.timeoutMs);
    this.timedOut = true;
    this.stop();
    this.#onTimeout();
  }

  stop(): void {
    this.#stoppedAt ??= this.elapsed();
    clearTimeout(this.#timer);
  }

  #setTimer(): void {
    const left = this.timeoutMs - this.elapsed() + this.#excused.after(performance.now());
    if (this.#timer && left > TICK_MS) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => {
        this.#timer = undefined;
        this.check();
      },
      Math.min(Math.ceil(left), TICK_MS),
    );
  }
}
