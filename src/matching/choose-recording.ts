// Chooses among a trial's recordings while the trial runs, since playing it once for each would
// repeat its tools' side effects. An example, in which an edit to a tool has been undone:
//
//   the cassette   "Refund 1001" -> find_order      result "PAID" -> "Refunded."
//   displaced      "Refund 1001" -> find_order      result "paid" -> "Done."
//
// The cassette answers the first call. The second holds "paid" and misses, so the displaced
// recording is given both calls. It matches them, and its first answer is the one that the agent
// already has, so it takes over. One that had answered otherwise could not: that is another trial.
import { canonicalJson } from '../base/json.ts';
import { openingOf } from '../recording/store/lenders.ts';
import type { Answer, Call, Exchange } from '../types/exchange.ts';
import type { ReplaySession } from './replay-session.ts';

export interface Alternative {
  recorded: readonly Exchange[];
  /** Whatever `cassettes.match` says. */
  strict: boolean;
  onChosen(): void;
}

/** Read only as far as needed. `opening` gives the call by which other contracts are looked up. */
export type Alternatives = (opening: () => Call) => Iterable<Alternative>;

export interface ChoosingSession extends Omit<ReplaySession, 'find'> {
  /** A match that is not `isUsable` is given only if no other recording has a better one. */
  find(call: Call, isUsable?: (answer: Answer) => boolean): ReturnType<ReplaySession['find']>;
}

/** `first`, until it has no answer and one of the alternatives has. */
export function chooseRecording(
  first: ReplaySession,
  alternatives: Alternatives,
  open: (alternative: Alternative) => ReplaySession,
): ChoosingSession {
  let session = first;
  const served: { call: Call; exchange: Exchange }[] = [];
  let asked: Call;
  const opening = (): Call => openingOf([...served.map(({ call }) => call), asked]) ?? asked;
  // One that fails a call would fail it again, so none is tried twice. Once all have failed, the
  // trial goes live, and stays with the recording that it has.
  const untried = (function* () {
    yield* alternatives(opening);
  })();

  const catchesUp = (other: ReplaySession): boolean =>
    served.every(({ call, exchange }) => {
      const found = other.find(call);
      return found.kind === 'hit' && gist(found.exchange.answer) === gist(exchange.answer);
    });

  const find: ChoosingSession['find'] = (call, isUsable = () => true) => {
    asked = call;
    let found = session.find(call);
    while (found.kind === 'miss' || !isUsable(found.exchange.answer)) {
      const { done, value: alternative } = untried.next();
      if (done) return found;
      const other = open(alternative);
      const tried = catchesUp(other) ? other.find(call) : null;
      if (tried?.kind !== 'hit' || !isUsable(tried.exchange.answer)) continue;
      [session, found] = [other, tried];
      alternative.onChosen();
    }
    served.push({ call, exchange: found.exchange });
    return found;
  };

  // Everything else is the chosen session's own.
  return new Proxy(first, {
    get: (_first, key: keyof ReplaySession) => (key === 'find' ? find : session[key]),
  });
}

/** What a trace shows of an answer. Two draws that said the same still differ in their ids. */
function gist(answer: Answer): string {
  if (answer.kind !== 'reply') return canonicalJson(answer);
  const { parts, finishReason, usage } = answer.reply;
  const said = parts.map((part) => ({ ...part, id: undefined }));
  return canonicalJson([said, finishReason, usage?.input, usage?.output]);
}
