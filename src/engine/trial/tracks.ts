import type { PreparedAgent } from '../../agents/agent.ts';
import { asBlocked } from '../../base/errors.ts';
import type { EarlyStages } from '../../gateway/stages/stage.ts';
import {
  type GatewayResult,
  openTrialGateway,
  type TrialGateway,
} from '../../gateway/trial-gateway.ts';
import type { Questions } from '../../matching/replay-session.ts';
import type { Recording } from '../../recording/store/recording-store.ts';
import type { Outcome } from '../../types/outcome.ts';
import { addSpend, NO_SPEND, spendOf, type TrackSpend } from '../results/spend.ts';
import { INTERRUPTED, type RunContext } from '../suite/run-context.ts';

/** Hooks and judges are not the agent, so a contract's short time-out is not theirs. */
export const HELPER_TIMEOUT_MS = 300_000;

interface Player {
  agent: PreparedAgent;
  mayGoLive: boolean;
  timeoutMs: number;
  questions?: Questions;
  stages?: EarlyStages;
}

interface OpenTrack {
  gateway: TrialGateway;
  /** Waits for what uses the gateway. Null when the track has to be played again, live. */
  close<T>(work: Promise<T>): Promise<Outcome<T> | null>;
}

/** One trial's traffic, by who made it. Each track has its own gateway, recording and spend. */
export class Tracks {
  /** What each track's gateway saw. `recording` is null unless the track's work got done. */
  readonly played = new Map<string, GatewayResult>();
  readonly spend: TrackSpend = new Map();
  readonly #run: RunContext;
  readonly #recorded: Recording | undefined;

  constructor(run: RunContext, recorded: Recording | undefined) {
    this.#run = run;
    this.#recorded = recorded;
  }

  open(name: string, { agent, mayGoLive, timeoutMs, questions, stages }: Player): OpenTrack {
    const { suite, mode, redactor, upstream, signal } = this.#run;
    const abandoned = this.played.get(name);
    const gateway = openTrialGateway({
      recorded: (!abandoned && this.#recorded?.tracks[name]) || [],
      live: mayGoLive && mode !== 'replay',
      missingKeys: agent.missingKeys,
      timeoutMs,
      settings: suite.cassettes,
      questions,
      stages,
      redactor,
      upstream,
      signal,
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
}
