import { randomUUID } from 'node:crypto';
import type { PreparedAgent, Trial } from '../../../agents/agent.ts';
import { InfrastructureError } from '../../../base/errors.ts';
import { hashOf } from '../../../base/json.ts';
import type { TrialGateway } from '../../../gateway/trial-gateway.ts';
import { AGENT_TRACK, USER_TRACK } from '../../../recording/store/recording-store.ts';
import type { SimulatedUser } from '../../../types/contract.ts';
import type { Outcome } from '../../../types/outcome.ts';
import type { HistoryMessage, UserMove } from '../../../types/trace.ts';
import { HELPER_TIMEOUT_MS, type OpenTrack, type Tracks } from '../tracks.ts';
import { askUser, readMove } from './prompt.ts';

const MS_PER_TURN = 30_000;

interface Setting {
  user: SimulatedUser;
  player: PreparedAgent;
  trial: Pick<Trial, 'index' | 'seed'>;
  mayGoLive: boolean;
  tracks: Tracks;
  agentGateway: TrialGateway;
}

/** The simulated user, in one play of a trial. */
export class UserTrack {
  readonly #setting: Setting;
  /** Not the agent's, in case one service plays both. */
  readonly #session = randomUUID();
  #track: OpenTrack | undefined;
  #failure: { thrown: unknown } | undefined;
  #resume: (() => Promise<void>) | undefined;

  constructor(setting: Setting) {
    this.#setting = setting;
    setting.tracks.spoken = [];
  }

  /** Each party's clock stands still while the other has its turn. */
  readonly next = async (conversation: HistoryMessage[], turn: number): Promise<UserMove> => {
    const { agentGateway, tracks } = this.#setting;
    const { clock, log } = agentGateway.state;
    try {
      const move = await clock.without(this.#ask(conversation, turn));
      tracks.spoken.push({ move, afterExchanges: log.exchanges().length });
      return move;
    } catch (thrown) {
      this.#failure = { thrown };
      throw thrown;
    }
  };

  async #ask(conversation: HistoryMessage[], turn: number): Promise<UserMove> {
    const { user, player, trial, tracks } = this.#setting;
    // Opened late, so that it starts from the recording that the agent has chosen by then.
    const { gateway } = (this.#track ??= this.#open());
    await this.#resume?.();
    const { whole, turns } = await player.run({
      index: trial.index,
      seed: trial.seed,
      session: this.#session,
      turnsBefore: tracks.spoken.length,
      vars: {},
      gateway,
      ...askUser(user.goal, conversation),
    });
    this.#pause(gateway);

    // Thrown, so that they are not stored: each would be an error on every later run.
    const fault = whole.error ?? turns[0]?.trace.cutOff?.replace(/, and was checked.*/, '.');
    if (fault !== undefined) throw new InfrastructureError(fault);
    const move = readMove(whole.output);
    if (move === '') throw new InfrastructureError('its reply was empty.');
    if (turn === 0 && typeof move !== 'string') {
      throw new InfrastructureError(
        'it ended the conversation before its first message, so the agent was never tried. Reword the goal, or give the contract an `input`.',
      );
    }
    return move;
  }

  #open(): OpenTrack {
    const { user, player, mayGoLive, tracks } = this.#setting;
    const question = hashOf(user.goal);
    return tracks.open(USER_TRACK, {
      agent: player,
      mayGoLive,
      timeoutMs: Math.max(HELPER_TIMEOUT_MS, user.maxTurns * MS_PER_TURN),
      questions: { current: () => question, fits: () => false },
    });
  }

  #pause({ state }: TrialGateway): void {
    let end: () => void;
    const paused = state.clock.without(new Promise<void>((resolve) => (end = resolve)));
    this.#resume = () => {
      end();
      return paused;
    };
  }

  /** Takes the agent's outcome, and gives the trial's. Null when it has to be played again. */
  async close<T>(agent: Outcome<T> | null): Promise<Outcome<T> | null> {
    if (!this.#track) return agent;
    const { tracks } = this.#setting;
    const { played } = tracks;
    // Half a conversation is not stored: the other half of the recording would not fit it.
    const thrown = this.#failure?.thrown ?? new InfrastructureError('the agent did not finish.');
    const own = await this.#track.close(
      agent?.kind === 'done' ? Promise.resolve() : Promise.reject(thrown),
    );
    if (own === null) return null;
    if (agent && agent.kind !== 'done') tracks.drop(USER_TRACK);
    if (agent?.kind !== 'done' && !this.#failure) return agent;
    if (own.kind !== 'done') {
      return { kind: own.kind, reason: `While simulating the user: ${own.reason}` };
    }

    // Where a replayed message holds a placeholder, a live agent was asked what nobody would ask.
    const ofAgent = played.get(AGENT_TRACK);
    const saidStandIn = played.get(USER_TRACK)?.hiddenValues.some(({ real }) => real === 'no');
    return saidStandIn && ofAgent?.recording ? null : agent;
  }
}
