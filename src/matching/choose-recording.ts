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
import type { Questions, ReplaySession } from './replay-session.ts';

interface Start {
  recorded: readonly Exchange[];
  /** Whether it must match strictly, whatever `cassettes.match` says. */
  strict?: boolean;
}

export interface Alternative extends Start {
  onChosen(): void;
}

export interface Choices {
  /** Read only as far as needed. `opening` gives the call by which other contracts are looked up. */
  alternatives?: (opening: () => Call) => Iterable<Alternative>;
  questions?: Questions;
}

type Found = ReturnType<ReplaySession['find']>;

export interface ChoosingSession extends Omit<ReplaySession, 'find'> {
  /** A match that is not `isUsable` is given only if no other recording has a better one. */
  find(call: Call, isUsable?: (answer: Answer) => boolean): Found;
  /** At the end: a recording with calls left over gives way to one of exactly the calls that were made. */
  preferUsedUp(): void;
}

/** `first`, until it has no answer and one of the alternatives has. */
export function chooseRecording(
  first: Start,
  { alternatives = () => [], questions }: Choices,
  openWith: (start: Start, questions: Questions | undefined) => ReplaySession,
): ChoosingSession {
  const served: { call: Call; exchange: Exchange; question: string | undefined }[] = [];
  /** While a recording catches up, the question that an earlier call belonged to. */
  let earlier: string | undefined;
  const asItWas = questions && {
    current: () => earlier ?? questions.current(),
    fits: (recorded: Call) => earlier !== undefined || questions.fits(recorded),
  };
  let session = openWith(first, asItWas);
  let asked: Call;
  const opening = (): Call => openingOf([...served.map(({ call }) => call), asked]) ?? asked;
  // One that fails a call would fail it again, so none is tried twice. Once all have failed, the
  // trial goes live, and stays with the recording that it has.
  const untried = (function* () {
    yield* alternatives(opening);
  })();

  /** Goes over to the next recording that has caught up and `fits`. */
  function giveWay(fits: (other: ReplaySession) => boolean): void {
    for (let next = untried.next(); !next.done; next = untried.next()) {
      const other = openWith(next.value, asItWas);
      const caughtUp = served.every(({ call, exchange, question }) => {
        earlier = question;
        const found = other.find(call);
        return found.kind === 'hit' && gist(found.exchange.answer) === gist(exchange.answer);
      });
      earlier = undefined;
      if (!caughtUp || !fits(other)) continue;
      session = other;
      return next.value.onChosen();
    }
  }

  const own: Pick<ChoosingSession, 'find' | 'preferUsedUp'> = {
    find(call, isUsable = () => true) {
      asked = call;
      const isGood = (it: Found): boolean => it.kind === 'hit' && isUsable(it.exchange.answer);
      let found = session.find(call);
      if (!isGood(found)) {
        giveWay((other) => {
          const tried = other.find(call);
          if (isGood(tried)) found = tried;
          return found === tried;
        });
      }
      if (found.kind === 'hit')
        served.push({ call, exchange: found.exchange, question: questions?.current() });
      return found;
    },
    preferUsedUp() {
      const isUsedUp = (it: ReplaySession): boolean => it.leftOver().unused.length === 0;
      if (served.length > 0 && !isUsedUp(session)) giveWay(isUsedUp);
    },
  };
  // Everything else is the chosen session's.
  return new Proxy(own, {
    get: (_own, key): unknown => Reflect.get(own, key) ?? Reflect.get(session, key),
  }) as ChoosingSession;
}

/** What a trace shows of an answer. Two draws that said the same still differ in their ids. */
function gist(answer: Answer): string {
  if (answer.kind !== 'reply') return canonicalJson(answer);
  const { parts, finishReason, usage } = answer.reply;
  const said = parts.map((part) => ({ ...part, id: undefined }));
  return canonicalJson([said, finishReason, usage?.input, usage?.output]);
}
