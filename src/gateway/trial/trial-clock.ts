import type { Exchange } from '../../types/exchange.ts';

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
  #pausedAt: number | null = null;
  #timer: NodeJS.Timeout | undefined;
  #stoppedAt: number | null = null;

  constructor(timeoutMs: number, onTimeout: () => void) {
    this.timeoutMs = timeoutMs;
    this.#onTimeout = onTimeout;
    this.#setTimer();
  }

  /** Real time, less what was excused. */
  present(): number {
    const now = this.#pausedAt ?? performance.now();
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

  /** Stands still until `wait` is over, such as that for a process to start. */
  async without<T>(wait: Promise<T>): Promise<T> {
    const from = performance.now();
    this.#pausedAt = from;
    try {
      return await wait;
    } finally {
      this.#pausedAt = null;
      this.excuse(from, performance.now());
    }
  }

  addReplayed({ startMs, latencyMs }: Pick<Exchange, 'startMs' | 'latencyMs'>): void {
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

/** Stretches of time, with overlaps counted once. Quick when they come roughly in order. */
export class TimeSpans {
  /** In order, and apart from one another. */
  readonly #spans: [from: number, to: number][] = [];
  #total = 0;

  get total(): number {
    return this.#total;
  }

  add(from: number, to: number): void {
    const end = this.#spans.findLastIndex(([start]) => start <= to) + 1;
    const begin = this.#spans.findLastIndex(([, stop]) => stop < from) + 1;
    const merged: [number, number] = [from, to];
    for (const [start, stop] of this.#spans.splice(begin, end - begin, merged)) {
      this.#total -= stop - start;
      merged[0] = Math.min(merged[0], start);
      merged[1] = Math.max(merged[1], stop);
    }
    this.#total += merged[1] - merged[0];
  }

  /** How much of the total lies after `moment`. */
  after(moment: number): number {
    return this.#spans
      .slice(this.#spans.findLastIndex(([, stop]) => stop <= moment) + 1)
      .reduce((sum, [start, stop]) => sum + stop - Math.max(start, moment), 0);
  }
}
