import { isDistinctive } from '../base/secret-names.ts';
import { collectTexts, mapAnswer, mapCall } from '../redaction/exchange-texts.ts';
import type { TextMapper } from '../redaction/map-texts.ts';
import { findPlaceholders, placeholderKind } from '../redaction/placeholders.ts';
import { DUMMY_KEY } from '../redaction/redactor.ts';
import { type HiddenKind, literalSpans, replaceSpans } from '../redaction/spans.ts';
import type { Answer, Call } from '../types/exchange.ts';
import { UNSET } from './match-call.ts';
import type { Binding } from './match-text.ts';
import type { HandedOut, TextRules } from './text-rules.ts';

/** A shorter match of a user's pattern is restored only where the pattern itself finds it. */
const SHORTEST_FOLLOWED = 6;

/** What the agent was given, at a place in an answer that the recording hides. */
export interface HiddenValue {
  text: string;
  /** No for a placeholder, the dummy key or an unset variable. Any token may stand for a secret. */
  real: 'yes' | 'no' | 'maybe';
}

/** The values that this run's requests held in place of the recorded ones. */
export class RunValues {
  /** Placeholders in replayed answers for which no request held a value. */
  readonly lost = new Set<string>();
  readonly #actualOf = new Map<string, string>();
  readonly #followed = new Set<string>();
  readonly #rules: TextRules;
  readonly #handedOut: HandedOut;

  /** `handedOut` is filled in here, and read by `rules`. */
  constructor(rules: TextRules, handedOut: HandedOut) {
    this.#rules = rules;
    this.#handedOut = handedOut;
  }

  learn(bindings: readonly Binding[]): void {
    for (const { recorded, actual, kind } of bindings) {
      if (recorded === actual) continue;
      this.#actualOf.set(recorded, actual);
      if (kind === 'ignored' && recorded.length >= SHORTEST_FOLLOWED) this.#followed.add(recorded);
    }
  }

  /** How badly these bindings fit what is known: 0 if they bring nothing new. */
  mismatchCost(bindings: readonly Binding[]): number {
    let total = 0;
    for (const { recorded, actual } of bindings) {
      const known = this.#actualOf.get(recorded);
      if (recorded !== actual && known !== actual) total += known === undefined ? 1 : 2;
    }
    return total;
  }

  /** This run's values that stood where the recording has a secret, and so are secrets too. */
  hidden(): [string, HiddenKind][] {
    return [...this.#actualOf].flatMap(([recorded, actual]): [string, HiddenKind][] =>
      placeholderKind(recorded) === 'secret' && isDistinctive(actual) ? [[actual, 'secret']] : [],
    );
  }

  /** What replayed answers held where the recording has a placeholder. */
  filledIn(): HiddenValue[] {
    const lost = [...this.lost].map((text): HiddenValue => ({ text, real: 'no' }));
    const restored = [...this.#handedOut].flatMap(([recorded, texts]) => {
      const kind = placeholderKind(recorded);
      if (kind === undefined) return [];
      return [...texts].map((text): HiddenValue => {
        if (kind !== 'secret') return { text, real: 'yes' };
        return { text, real: text === DUMMY_KEY || UNSET.test(text) ? 'no' : 'maybe' };
      });
    });
    return [...lost, ...restored];
  }

  /** The answer with this run's values in it. `call` is the request that it now answers. */
  restoreAnswer(answer: Answer, call: Call): Answer {
    if (this.#actualOf.size > 0) this.#rules.prime(collectTexts((map) => mapAnswer(answer, map)));
    else if (findPlaceholders(JSON.stringify(answer)).length === 0) return answer;
    const restore = this.restorer(call, (recorded, actual) => {
      if (actual === undefined) this.lost.add(recorded);
      else this.#handedOut.set(recorded, (this.#handedOut.get(recorded) ?? new Set()).add(actual));
    });
    return mapAnswer(answer, restore);
  }

  restorer(
    call: Call,
    onRestore?: (recorded: string, actual: string | undefined) => void,
  ): TextMapper {
    // A recorded value that this request still holds is not replaced: the user may be asking about
    // the very day on which the recording was made.
    let sent: string | undefined;
    const stillSent = new Map<string, boolean>();
    const isStillSent = (value: string): boolean => {
      sent ??= collectTexts((map) => mapCall(call, map)).join('\n');
      if (!stillSent.has(value)) stillSent.set(value, literalSpans(sent, value, null).length > 0);
      return stillSent.get(value) === true;
    };

    const restore = (recorded: string): string => {
      const actual = this.#actualOf.get(recorded);
      const isPlaceholder = placeholderKind(recorded) !== undefined;
      if (actual === undefined && !isPlaceholder) return recorded;
      if ((actual === undefined || !isPlaceholder) && isStillSent(recorded)) return recorded;
      onRestore?.(recorded, actual);
      return actual ?? recorded;
    };

    return (text, role) => {
      const placeholders = findPlaceholders(text);
      if (this.#actualOf.size === 0 || role === 'sealed') {
        return replaceSpans(text, placeholders, restore);
      }
      const changed = this.#rules
        .findValues(text, { role, zone: 'system' })
        .filter(({ start, end }) => this.#actualOf.has(text.slice(start, end)));
      const followed = [...this.#followed].flatMap((value) =>
        literalSpans(text, value, 'ignored' as const),
      );
      return replaceSpans(text, [...placeholders, ...changed, ...followed], restore);
    };
  }
}
