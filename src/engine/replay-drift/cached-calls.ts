// An agent may ask a model once and keep the answer, as when it builds an index on first use. That
// call is recorded in whichever trial came first, and another selection of contracts moves it.
import { InputError } from '../../base/errors.ts';
import { hashOf } from '../../base/json.ts';
import { rememberLong } from '../../base/remember.ts';
import { replayedResponse } from '../../gateway/http/build-response.ts';
import type { Stage } from '../../gateway/stages/stage.ts';
import {
  AGENT_TRACK,
  type Recording,
  type RecordingStore,
} from '../../recording/store/recording-store.ts';
import { findPlaceholders } from '../../redaction/placeholders.ts';
import type { ServiceStage } from '../../services/ask.ts';
import type { Contract } from '../../types/contract.ts';
import type { Call, Exchange } from '../../types/exchange.ts';
import type { GivenAnswer } from '../../wire/protocol.ts';
import { protocolOf } from '../../wire/protocols.ts';

/** One run's calls that an agent's own cache may have moved from one trial to another. */
export class CachedCalls {
  readonly #store: RecordingStore;
  readonly #contracts: readonly Contract[];
  readonly #asked = new Set<string>();
  #lone: Map<string, GivenAnswer> | undefined;

  constructor(store: RecordingStore, contracts: readonly Contract[]) {
    this.#store = store;
    this.#contracts = contracts;
  }

  /**
   * Answers a call from another trial's recording. Only one that holds none of this trial's inputs,
   * and only once in a run, as a cache asks once: a trial's own work must stay its own draw.
   */
  stage(inputs: () => string[], own: Recording | undefined): Stage {
    return (asked, next) => {
      const { wire } = asked;
      if (!opensConversation(wire.call)) return next(asked);
      const key = keyOf(wire.call);
      if (this.#asked.has(key)) return next(asked);
      this.#asked.add(key);
      if (!own || openingsOf(own).some(({ call }) => keyOf(call) === key)) return next(asked);
      const text = JSON.stringify(wire.call);
      if (inputs().some((input) => text.includes(JSON.stringify(input.trim()).slice(1, -1))))
        return next(asked);
      const answer = (this.#lone ??= this.#readLoneCalls()).get(identityOf(wire.call));
      return answer ? replayedResponse(wire, answer) : next(asked);
    };
  }

  /** Notes the writes that are sent, as a session may be opened once for all trials. */
  readonly serviceStage: ServiceStage = (ask, next) => {
    if (ask.call.effect === 'write') this.#asked.add(keyOf(ask.call));
    return next(ask);
  };

  wasMade(call: Call): boolean {
    return this.#asked.has(keyOf(call));
  }

  /** Those of a recording's unused calls that no other trial has made in its place. */
  notMoved(unused: readonly Exchange[]): Exchange[] {
    const openings = unused.filter(({ call }) => opensConversation(call));
    const dropped = openings.filter(({ call }) => !this.wasMade(call));
    // The rest of a conversation goes where its opening went.
    if (openings.length > 0 && dropped.length === 0) return [];
    return unused.filter((exchange) => dropped.includes(exchange) || !openings.includes(exchange));
  }

  /** Those that only one of a contract's trials made. */
  #readLoneCalls(): Map<string, GivenAnswer> {
    const lone = new Map<string, GivenAnswer>();
    for (const contract of this.#contracts) {
      const answers = new Map<string, Exchange['answer'] | null>();
      for (const { call, answer } of this.#recordingsOf(contract).flatMap(openingsOf)) {
        const identity = identityOf(call);
        answers.set(identity, answers.has(identity) ? null : answer);
      }
      for (const [identity, answer] of answers) {
        const isWhole =
          answer &&
          answer.kind !== 'unanswered' &&
          findPlaceholders(JSON.stringify(answer)).length === 0;
        if (isWhole && !lone.has(identity)) lone.set(identity, answer);
      }
    }
    return lone;
  }

  #recordingsOf({ id }: Contract): readonly Recording[] {
    try {
      return this.#store.read(id);
    } catch (thrown) {
      // A damaged cassette is its own contract's error.
      if (thrown instanceof InputError) return [];
      throw thrown;
    }
  }
}

function opensConversation(call: Call): boolean {
  return (
    call.kind !== 'model' || call.messages.every(({ role }) => role === 'user' || role === 'system')
  );
}

function openingsOf({ tracks }: Recording): Exchange[] {
  return (tracks[AGENT_TRACK] ?? []).filter(({ call }) => opensConversation(call));
}

function identityOf(call: Call): string {
  return hashOf(protocolOf(call).identity(call));
}

/** Cheaper than the identity, and blind to the time that a system prompt tells. */
function keyOf(call: Call): string {
  if (call.kind !== 'model') return identityOf(call);
  const system = call.system.map((part) => (part.type === 'text' ? keyOfText(part.text) : part));
  return hashOf([system, call.messages]);
}

const keyOfText = rememberLong((text) => hashOf(text.replace(/\d+/g, '')));
