import type { PreparedAgent } from '../../agents/agent.ts';
import { asBlocked } from '../../base/errors.ts';
import { canonicalJson } from '../../base/json.ts';
import type { EarlyStages } from '../../gateway/stages/stage.ts';
import {
  type GatewayResult,
  openTrialGateway,
  type TrialGateway,
  type TrialGatewayOptions,
} from '../../gateway/trial-gateway.ts';
import type { Alternative } from '../../matching/choose-recording.ts';
import type { Questions } from '../../matching/replay-session.ts';
import { AGENT_TRACK, USER_TRACK } from '../../recording/store/recording-store.ts';
import type { Call, Exchange } from '../../types/exchange.ts';
import type { Outcome } from '../../types/outcome.ts';
import type { UserMove } from '../../types/trace.ts';
import { addSpend, NO_SPEND, spendOf, type TrackSpend } from '../results/spend.ts';
import { INTERRUPTED, type RunContext } from '../suite/run-context.ts';
import type { Candidate, Keeper } from './keeper.ts';

/** Hooks, judges and simulated users are not the agent, so a contract's short time-out is not theirs. */
export const HELPER_TIMEOUT_MS = 300_000;

/** A track is played again when its replayed start cannot go on live. After this, it replays nothing. */
const MOST_REPLAYS = 2;

interface Player {
  agent: PreparedAgent;
  mayGoLive: boolean;
  timeoutMs: number;
  questions?: Questions;
  stages?: EarlyStages;
}

export interface OpenTrack {
  gateway: TrialGateway;
  /** Waits for what uses the gateway. Null when the track has to be played again. */
  close<T>(work: Promise<T>): Promise<Outcome<T> | null>;
}

/** One trial's traffic, by who made it. Each track has its own gateway, recording and spend. */
export class Tracks {
  /** What each track's gateway saw. `recording` is null unless the track's work got done. */
  readonly played = new Map<string, GatewayResult>();
  readonly spend: TrackSpend = new Map();
  /** New tracks that no gateway made, ready to be stored. */
  readonly others = new Map<string, Exchange[]>();
  /** The simulated user's moves in the latest play, each after so many of the agent's calls. */
  spoken: { move: UserMove; afterExchanges: number }[] = [];
  readonly #run: RunContext;
  readonly #keeper: Keeper;
  readonly #index: number;
  readonly #followed = new Map<string, Candidate>();
  readonly #plays = new Map<string, number>();

  constructor(run: RunContext, keeper: Keeper, index: number) {
    this.#run = run;
    this.#keeper = keeper;
    this.#index = index;
  }

  /** The recording that a track replayed from, as far as it matched. */
  followed(name = AGENT_TRACK): Candidate | undefined {
    return this.#followed.get(name);
  }

  /** So that nothing of the recording that it followed is stored. */
  drop(name: string): void {
    this.#followed.delete(name);
  }

  /** Lets the conversation's next play replay as its first did. */
  rewind(): void {
    this.#plays.delete(AGENT_TRACK);
    this.#plays.delete(USER_TRACK);
  }

  open(name: string, { agent, mayGoLive, timeoutMs, questions, stages }: Player): OpenTrack {
    const { suite, mode, redactor, upstream, signal } = this.#run;
    const { services } = this.#run.setting;
    const abandoned = this.played.get(name);
    const gateway = openTrialGateway({
      ...this.#recordingsFor(name),
      isAccepted: () => this.#keeper.isAccepted(this.followed(name)?.recording),
      live: mayGoLive && mode !== 'replay',
      missingKeys: agent.missingKeys,
      timeoutMs,
      settings: suite.cassettes,
      questions,
      stages,
      redactor,
      upstream,
      signal,
      steady: services && ((body) => services.http.steady(body)),
    });

    const close = async <T>(work: Promise<T>): Promise<Outcome<T> | null> => {
      let outcome: Outcome<T>;
      let seen: GatewayResult;
      try {
        outcome = await work.then((value) => ({ kind: 'done', value }), asBlocked);
      } finally {
        seen = await gateway.close();
      }
      // What the gateway saw outranks what the agent made of it.
      if (signal.aborted) outcome = { kind: 'error', reason: INTERRUPTED };
      else if (seen.outcome.kind !== 'done') outcome = seen.outcome;

      const restart = seen.restart && !signal.aborted;
      const counted = seen.exchanges.filter(({ source }) => !restart || source === 'live');
      const spend = spendOf(counted, suite.pricing);
      this.spend.set(name, addSpend(this.spend.get(name) ?? NO_SPEND, spend));
      this.played.set(name, {
        ...seen,
        miss: abandoned?.miss ?? seen.miss,
        recording: outcome.kind === 'done' ? seen.recording : null,
      });
      return restart ? null : outcome;
    };
    return { gateway, close };
  }

  #recordingsFor(name: string): Pick<TrialGatewayOptions, 'recorded' | 'strict' | 'alternatives'> {
    const plays = (this.#plays.get(name) ?? 0) + 1;
    this.#plays.set(name, plays);
    if (plays > MOST_REPLAYS) return { recorded: [] };
    const recording = this.#keeper.recorded.get(this.#index);
    // The other tracks start from the recording that the agent followed.
    const first = this.followed(name) ?? this.followed() ?? (recording && { recording });
    if (first) this.#followed.set(name, first);
    const recorded = first?.recording.tracks[name] ?? [];
    return {
      recorded: plays === 1 ? recorded : [],
      strict: first?.lender !== undefined,
      alternatives: (opening) => this.#alternatives(name, opening, plays === 1 ? [] : recorded),
    };
  }

  /** One that starts as the `abandoned` one did would be abandoned too. */
  *#alternatives(
    name: string,
    opening: () => Call,
    [abandoned]: readonly Exchange[],
  ): Generator<Alternative> {
    const start = abandoned && canonicalJson(abandoned.answer);
    // A simulated user may speak before the agent has found a lender.
    const lookUpBy = name === AGENT_TRACK || name === USER_TRACK ? opening : undefined;
    for (const candidate of this.#keeper.candidates(this.#index, lookUpBy)) {
      const { recording, lender } = candidate;
      const recorded = recording.tracks[name] ?? [];
      if (!recorded[0] || (start && canonicalJson(recorded[0].answer) === start)) continue;
      const onChosen = (): void => {
        this.#followed.set(name, candidate);
        lender?.claim();
      };
      yield { recorded, strict: lender !== undefined, onChosen };
    }
  }
}
