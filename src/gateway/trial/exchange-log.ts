import type { ReplaySession } from '../../matching/replay-session.ts';
import type { Answer, Call, Exchange, Miss } from '../../types/exchange.ts';
import type { TrialClock } from './trial-clock.ts';

/** With its real values. */
export interface LoggedExchange extends Exchange {
  source: 'live' | 'replayed';
}

export interface CallUnderWay {
  latencyMs(): number;
  /** Records the call. Only the first answer counts. */
  finish(answer: Answer): void;
}

/** One trial's calls in the order they started, whichever ends first. */
export class ExchangeLog {
  readonly underWay = new Set<CallUnderWay>();
  readonly counts = { live: 0, replayed: 0 };
  /** How the first call that did not replay differs from its recording. */
  miss: Miss | null = null;
  /** The first call that matched no recording. */
  missed: Call | null = null;
  readonly #slots: (LoggedExchange | null)[] = [];
  readonly #session: ReplaySession;
  readonly #clock: TrialClock;
  #liveEndMs = 0;
  #shiftMs = 0;

  constructor(session: ReplaySession, clock: TrialClock) {
    this.#session = session;
    this.#clock = clock;
  }

  get finished(): number {
    return this.counts.live + this.counts.replayed;
  }

  /**
   * The new `startMs` of a recorded exchange. A live exchange before it may have taken longer than the one
   * it replaces, and the two must not seem to overlap when they are next replayed.
   */
  placeReplayed(startMs: number): number {
    if (this.counts.live > 0) this.#shiftMs = Math.max(this.#shiftMs, this.#liveEndMs - startMs);
    return startMs + this.#shiftMs;
  }

  addReplayed(exchange: Exchange): void {
    this.#slots.push({ ...exchange, source: 'replayed' });
    this.counts.replayed++;
  }

  startLive(call: Call): CallUnderWay {
    const slot = this.#slots.push(null) - 1;
    const startMs = Math.round(this.#clock.position());
    const startedAt = this.#clock.present();
    const live: CallUnderWay = {
      latencyMs: () => Math.max(0, Math.floor(this.#clock.present() - startedAt)),
      finish: (answer) => {
        if (!this.underWay.delete(live)) return;
        const exchange = { call, answer, startMs, latencyMs: live.latencyMs() };
        this.#slots[slot] = { ...exchange, source: 'live' };
        this.counts.live++;
        this.#liveEndMs = Math.max(this.#liveEndMs, startMs + exchange.latencyMs);
        this.#session.record(exchange);
      },
    };
    this.underWay.add(live);
    return live;
  }

  exchanges(): LoggedExchange[] {
    return this.#slots.filter((exchange) => exchange !== null);
  }
}
