// Says which recorded answer is good for a call: that of the same occurrence of the same request,
// after the same writes. Take this recording of one service:
//
//   batch 0  GET /job   none        batch 2  GET /job   pending
//   batch 1  POST /job  started     batch 3  GET /job   done
//
// Until the trial has sent that POST, a GET can only get "none". After it, GETs get "pending" and then
// "done". After any other write the recording is of another world, and has no more answers.
// Calls that overlapped share a batch, and count in any order.
import { createCallComparer, type CompareCalls } from '../matching/match-call.ts';
import type { Binding } from '../matching/match-text.ts';
import type { MatchPolicy } from '../matching/policy.ts';
import { RunValues } from '../matching/run-values.ts';
import { createTextRules } from '../matching/text-rules.ts';
import type { Scanner } from '../redaction/hide-values.ts';
import { findPlaceholders, placeholderKind } from '../redaction/placeholders.ts';
import type { ServiceCall } from '../types/exchange.ts';
import { type Ask, isWrite, type ServiceAnswer, standInFor } from './ask.ts';

/** An exchange with a service. Another trial's may still be under way. */
export interface Entry {
  call: ServiceCall;
  answer: ServiceAnswer | Promise<ServiceAnswer>;
  startMs: number;
  latencyMs: number;
  /** The real service got this call during this run. */
  sent?: boolean;
}

export interface Matching {
  policy: MatchPolicy;
  scanner: Scanner;
  /** The values that a recording's first placeholders stand for: those in the contract's inputs. */
  fromInputs: () => Binding[];
}

/** Follows one trial's calls through one recording. */
export class Follower {
  /** As the recording was when this was made: that of a running trial grows. */
  readonly entries: readonly Entry[];
  readonly used = new Set<Entry>();
  readonly #values: RunValues;
  readonly #compare: CompareCalls;
  readonly #policy: MatchPolicy;
  readonly #actualOf = new Map<string, string>();
  /** The services to which the trial sent a write that the recording does not have there. */
  readonly #parted = new Set<string>();
  #followed = 0;

  constructor(entries: readonly Entry[], { policy, scanner, fromInputs }: Matching) {
    const handedOut = new Map<string, Set<string>>();
    const rules = createTextRules(policy, scanner, handedOut);
    this.entries = [...entries];
    this.#policy = policy;
    this.#values = new RunValues(rules, handedOut);
    this.#compare = createCallComparer(policy, rules);
    this.#learn(fromInputs());
  }

  /** The entry for the last of the trial's calls so far. */
  follow(asks: readonly Ask[]): Entry | undefined {
    let found: Entry | undefined;
    for (const ask of asks.slice(this.#followed)) {
      found = this.bestMatch(ask, this.expected(ask), true);
      if (found) this.used.add(found);
      else if (isWrite(ask.service, ask.call)) this.#parted.add(ask.service.name);
    }
    this.#followed = asks.length;
    return found;
  }

  /** The calls that could come next. A token may be fetched at any time, and any number of times. */
  expected({ service, call }: Ask): Entry[] {
    const all = this.entries.filter(
      (entry) => entry.call.service === service.name && !standInFor(service, entry.call),
    );
    if (call.effect === 'token') return all.filter((entry) => entry.call.effect === 'token');
    if (this.#parted.has(service.name)) return [];
    let [first, last] = [0, Infinity];
    for (const entry of all.filter((each) => isWrite(service, each.call))) {
      if (this.used.has(entry)) first = Math.max(first, entry.call.batch);
      else last = Math.min(last, entry.call.batch);
    }
    return all.filter(
      (entry) => !this.used.has(entry) && entry.call.batch >= first && entry.call.batch <= last,
    );
  }

  /** Of several that match, the one whose values fit best; of equals, the first. */
  bestMatch({ call }: Ask, entries: readonly Entry[], learn = false): Entry | undefined {
    const actual = this.#policy.identity({ call });
    let best: { entry: Entry; bindings: Binding[]; cost: number } | undefined;
    for (const entry of entries) {
      if (entry.call.method !== call.method || entry.call.service !== call.service) continue;
      const { failures, bindings, excused } = this.#compare(this.#policy.identity(entry), actual);
      if (failures.length > 0 || bindings.some((binding) => this.#isAnother(binding))) continue;
      const cost = excused + this.#values.mismatchCost(bindings);
      if (cost < (best?.cost ?? Infinity)) best = { entry, bindings, cost };
      if (cost === 0) break;
    }
    if (best && learn) this.#learn(best.bindings);
    return best?.entry;
  }

  /** The answer with this run's values, and with `dummyFor` those that only the service knows. */
  restore(
    answer: ServiceAnswer,
    call: ServiceCall,
    dummyFor: (placeholder: string) => string,
  ): ServiceAnswer {
    const text = JSON.stringify(answer);
    for (const { start, end } of findPlaceholders(text)) {
      const recorded = text.slice(start, end);
      if (this.#actualOf.has(recorded) || placeholderKind(recorded) === undefined) continue;
      this.#learn([{ recorded, actual: dummyFor(recorded), kind: 'placeholder' }]);
    }
    return this.#values.restoreAnswer(answer, call) as ServiceAnswer;
  }

  #learn(bindings: readonly Binding[]): void {
    this.#values.learn(bindings);
    for (const { recorded, actual } of bindings) {
      if (placeholderKind(recorded)) this.#actualOf.set(recorded, actual);
    }
  }

  /** One customer's answer must not be given for another, just because both are redacted. */
  #isAnother({ recorded, actual }: Binding): boolean {
    const known = this.#actualOf.get(recorded);
    return known !== undefined && known !== actual && placeholderKind(recorded) !== 'secret';
  }
}
