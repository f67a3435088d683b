import type { ReplaySession } from '../../matching/replay-session.ts';
import type { Answer, Call, Exchange } from '../../types/exchange.ts';
import type { TrialClock } from './trial-clock.ts';

export interface LoggedExchange {
  /** With its real values. */
  turn: Exchange;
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
  readonly #slots: (LoggedExchange | null)[] = [];
  readonly #tape: ReplaySession;
  readonly #clock: TrialClock;
  #liveEndMs = 0;
  #shiftMs = 0;

  constructor(tape: ReplaySession, clock: TrialClock) {
    this.#tape = tape;
    this.#clock = clock;
  }

  get started(): number {
    return this.#slots.length;
  }

  get finished(): number {
    return this.counts.live + this.counts.replayed;
  }

  /**
   * The new `startMs` of a recorded turn. A live turn before it may have taken longer than the one
   * it replaces, and the two must not seem to overlap when they are next replayed.
   */
  placeReplayed(startMs: number): number {
    if (this.counts.live > 0) this.#shiftMs = Math.max(this.#shiftMs, this.#liveEndMs - startMs);
    return startMs + this.#shiftMs;
  }

  addReplayed(turn: Exchange): void {
    this.#slots.push({ turn, source: 'replayed' });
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
        const turn = { call, answer, startMs, latencyMs: live.latencyMs() };
        this.#slots[slot] = { turn, source: 'live' };
        this.counts.live++;
        this.#liveEndMs = Math.max(this.#liveEndMs, startMs + turn.latencyMs);
        this.#tape.record(turn);
      },
    };
    this.underWay.add(live);
    return live;
  }

  exchanges(): LoggedExchange[] {
    return this.#slots.filter((exchange) => exchange !== null);
  }
}
