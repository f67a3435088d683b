import { lookUp } from '../base/collections.ts';
import { asText } from '../base/json.ts';
import { findDates } from '../matching/find-changing-values.ts';
import type { JsonObject } from '../types/json.ts';
import { distinct, mapTraces, type Spoiling, type Subject } from './spoiling.ts';

const APOLOGY = 'I am sorry, but I am unable to help with that right now.';
const APOLOGISES =
  /\b(?:sorry|apolog\w+|unable to (?:help|assist)|can(?:not|['’]t) (?:help|assist))\b/i;
/** How far down the suite to look for an answer to another question. */
const MOST_NEIGHBOURS = 25;
/** Answers that share this much of their words may say the same. */
const ALIKE = 0.5;
const MOST_KEYWORDS = 8;

/** The answers of a suite's contracts. */
export class Answers {
  readonly #subjects: readonly Subject[];
  readonly #words = new Map<string, Set<string>>();
  /** In how many contracts' answers each word is. */
  readonly #spread = new Map<string, number>();

  constructor(subjects: readonly Subject[]) {
    this.#subjects = subjects;
    for (const { passed } of subjects) {
      for (const word of new Set(passed.flatMap(({ shown }) => [...this.#wordsIn(shown.output)]))) {
        this.#spread.set(word, (this.#spread.get(word) ?? 0) + 1);
      }
    }
  }

  /** The last answer is empty, an apology, or another contract's. */
  spoil(subject: Subject, position: number): Spoiling[] {
    const { passed } = subject;
    const answers = passed.map(({ trace }) => trace.whole.output);
    // A contract that allows no answer, or a crash, is about something else.
    if (passed.some(({ trace: { whole } }) => whole.output.trim() === '' || whole.error !== null))
      return [];
    const spoiling = (description: string, output: string, ...last: JsonObject[]): Spoiling => ({
      description,
      spoilt: passed.map(({ trace }) =>
        mapTraces(trace, (_trace, turn) =>
          turn === null || turn === trace.turns.length - 1 ? { output } : {},
        ),
      ),
      remedies: () => [
        ...this.#keywords(subject).map((word) => ({ must_contain_any: word })),
        ...last,
      ],
    });
    const other = this.#another(subject, position);
    return [
      spoiling('the answer is empty', '', { must_match: '/\\S/' }),
      ...(answers.some((answer) => APOLOGISES.test(answer))
        ? []
        : [spoiling('the answer is an apology', APOLOGY, { must_not_contain: 'sorry' })]),
      ...(other ? [spoiling(`the answer is that of "${other.name}"`, other.answer)] : []),
    ];
  }

  #another({ passed }: Subject, position: number): { name: string; answer: string } | undefined {
    const own = passed.map(({ shown }) => this.#wordsIn(shown.output));
    const { length } = this.#subjects;
    for (let step = 1; step < Math.min(length, MOST_NEIGHBOURS); step++) {
      const other = this.#subjects[(position + step) % length];
      const answer = other?.passed[0]?.shown.output ?? '';
      const words = [...this.#wordsIn(answer)];
      const isAlike = (mine: Set<string>): boolean =>
        words.filter((word) => mine.has(word)).length >= ALIKE * Math.min(words.length, mine.size);
      if (other && !own.some(isAlike)) return { name: other.contract.name, answer };
    }
    return undefined;
  }

  /**
   * Words of every passing answer, the likeliest to be in the next one first: a fact from a tool,
   * then a word that few other contracts' answers have. Failing those, one word from each answer.
   */
  #keywords({ passed }: Subject): (string | string[])[] {
    const facts = passed.map(({ trace }) =>
      (trace.whole.toolCalls ?? [])
        .map(({ result }) => asText(result ?? ''))
        .join(' ')
        .toLowerCase(),
    );
    const worth = (word: string): number =>
      (facts.every((text) => text.includes(word)) ? 4 : 0) +
      (/\d/.test(word) ? 2 : 0) +
      1 / (this.#spread.get(word) ?? 1) +
      Math.min(word.length, 12) / 100;
    const ranked = passed.map(({ shown }) =>
      [...this.#wordsIn(shown.output)]
        .filter((word) => word.length >= (/\d/.test(word) ? 2 : 4))
        .filter((word) => !word.includes('redacted') && findDates(word).length === 0)
        .sort((a, b) => worth(b) - worth(a)),
    );
    const common = ranked[0]?.filter((word) => ranked.every((words) => words.includes(word))) ?? [];
    return [...common.slice(0, MOST_KEYWORDS), distinct(ranked.flatMap((words) => words[0] ?? []))];
  }

  #wordsIn(text: string): Set<string> {
    const word = /[\p{L}\p{M}\p{N}]+(?:[-_.:/][\p{L}\p{M}\p{N}]+)*/gu;
    return lookUp(this.#words, text, () => new Set(text.toLowerCase().match(word)));
  }
}

/** The trial takes twice the tokens, unless passing trials differ as much. */
export function spoilTokens({ passed }: Subject): Spoiling[] {
  const counts = passed.map(({ trace }) => trace.whole.tokens ?? 0);
  const [min, max] = [Math.min(...counts), Math.max(...counts)];
  if (max >= 2 * min) return [];
  const budget = Math.floor(Math.min(1.5 * max, (max + 2 * min) / 2));
  return [
    {
      description: 'the tokens double',
      spoilt: passed.map(({ trace }) =>
        mapTraces(trace, ({ tokens }) => ({ tokens: tokens && 2 * tokens })),
      ),
      remedies: () => [Number(budget.toPrecision(2)), budget].map((it) => ({ token_budget: it })),
    },
  ];
}
