// Finds the edits that break one contract. Edits are numbers, and a variant is the list of those that
// are left in. An example with four edits, of which 1 and 3 fail only together:
//
//   []  [0]  [0 1]  [0 1 2] | [0 1 2 3]     the first bad variant adds 3
//   [3]  [3 0] | [3 0 1]  [3 0 1 2]         3 alone is good, and its partner is 1
//   [1 3]                                   is bad, so that is a whole cause
//   []  [0]  [0 2] |                        nothing else is
//
// That only makes suspects. An edit is named once the agent is shown to do better without just it.
import { lookUp } from '../../base/collections.ts';
import { exactTest } from '../../stats/exact-test.ts';
import { rateOf } from '../../stats/mean-rate.ts';
import { wilsonInterval } from '../../stats/wilson-interval.ts';
import type { Tally } from '../../types/history.ts';
import { findStep } from './find-step.ts';

/** How sure of each step a search is. If its suspects are not confirmed, it looks again, harder. */
const CERTAINTIES = [0.9, 0.99, 0.999];
/** Of Fisher's exact test, with the edit against without it. */
const LEVEL = 0.005;
/** Trials on each side of that test. */
const LEAST = 5;
const MOST = 30;
/** The accepted and the failed run only hint at the rates, so each counts as at most this many trials. */
const HINT = { good: 10, bad: 2 };
export const MOST_TRIALS = 150;

export type Variant = readonly number[];

export interface Question {
  edits: number;
  accepted: Tally;
  failed: Tally;
  /** The causes of other contracts, which are tried first. */
  suspects?: readonly Variant[];
  /** Where some of `MOST_TRIALS` have gone already. */
  spent?: number;
  /** Plays these trials, in any order, and says which passed. Each variant counts its own from 0. */
  play(trials: { variant: Variant; index: number }[]): Promise<boolean[]>;
}

interface Proof {
  edit: number;
  with: Tally;
  without: Tally;
}

export type Answer =
  /** A cause of several edits needs them all. */
  | { kind: 'edits'; causes: Proof[][] }
  /** With every edit undone, it still fails. */
  | { kind: 'elsewhere'; tally: Tally }
  /** With every edit in place, it does about as well as it did. */
  | { kind: 'unrepeated'; tally: Tally }
  | { kind: 'unclear' };

/** The same trials' outcomes always lead to the same next trials, so a second search can replay. */
export function search(question: Question): Promise<Answer> {
  return new Search(question).answer();
}

const except = (variant: Variant, edits: Variant): Variant =>
  variant.filter((edit) => !edits.includes(edit));

function atMost(tally: Tally, trials: number): Tally {
  return tally.trials <= trials ? tally : { passes: rateOf(tally) * trials, trials };
}

class Search {
  readonly #question: Question;
  readonly #all: Variant;
  readonly #tallies = new Map<string, Tally>();
  /** Whether the steps so far put a variant on the good side. */
  readonly #isGood = new Map<Tally, boolean>();
  #left: number;

  constructor(question: Question) {
    this.#question = question;
    this.#left = MOST_TRIALS - (question.spent ?? 0);
    this.#all = Array.from({ length: question.edits }, (_none, edit) => edit);
  }

  async answer(): Promise<Answer> {
    const { suspects = [] } = this.#question;
    let best: Proof[][] = [];
    for (const certainty of [...(suspects.length > 0 ? [null] : []), ...CERTAINTIES]) {
      const found = certainty === null ? suspects : await this.#suspect(certainty);
      if (found === 'elsewhere' || found.length === 0) {
        const end = await this.#confirmEnd(found === 'elsewhere' ? found : 'unrepeated');
        if (end && best.length === 0) return end;
        continue;
      }
      const causes = await this.#confirm(found);
      if (causes.flat().length === found.flat().length) return { kind: 'edits', causes };
      if (causes.flat().length > best.flat().length) best = causes;
    }
    return best.length > 0 ? { kind: 'edits', causes: best } : { kind: 'unclear' };
  }

  async #suspect(certainty: number): Promise<Variant[] | 'elsewhere'> {
    this.#isGood.clear();
    const causes: Variant[] = [];
    for (let rest = this.#all; rest.length > 0 && this.#left > 0;) {
      const ends = causes.length === 0 ? { first: 0.1, none: 0.05 } : { first: 0, none: 2 };
      let at = await this.#step([], rest, ends, certainty);
      if (at === 0) return 'elsewhere';
      if (at > rest.length) break;
      const cause: number[] = [];
      while (at > 0) {
        cause.unshift(...rest.slice(at - 1, at));
        at = await this.#step(cause, rest.slice(0, at - 1), { first: 3, none: 0 }, certainty);
      }
      causes.push(cause);
      rest = except(rest, cause);
    }
    return causes;
  }

  /** How many of `more` must join `base` before it is bad. `ends` are odds against all the steps between. */
  async #step(
    base: Variant,
    more: Variant,
    ends: { first: number; none: number },
    certainty: number,
  ): Promise<number> {
    const row = [base, ...more.map((_edit, at) => [...base, ...more.slice(0, at + 1)])];
    const tallies = row.map((variant) => this.#tally(variant));
    const odds = [ends.first, ...more.map(() => 1 / more.length), ends.none];
    const good = { ...atMost(this.#question.accepted, HINT.good) };
    const bad = { ...atMost(this.#question.failed, HINT.bad) };
    for (const [tally, isGood] of this.#isGood) {
      if (tallies.includes(tally)) continue;
      (isGood ? good : bad).passes += tally.passes;
      (isGood ? good : bad).trials += tally.trials;
    }
    for (;;) {
      const { at, chance, next } = findStep({ tallies, odds, good, bad });
      if (chance < certainty && (await this.#play([row[next] ?? base]))) continue;
      tallies.forEach((tally, place) => this.#isGood.set(tally, place < at));
      return at;
    }
  }

  /** Tests each edit with the other causes undone, which would hide it. Drops those that are not shown. */
  async #confirm(suspects: readonly Variant[]): Promise<Proof[][]> {
    const causes: Proof[][] = [];
    for (const cause of suspects) {
      const broken = except(this.#all, except(suspects.flat(), cause));
      const proofs: Proof[] = [];
      for (const edit of cause) {
        const mended = except(broken, [edit]);
        if (!(await this.#differ(broken, mended))) continue;
        proofs.push({ edit, with: this.#tally(broken), without: this.#tally(mended) });
      }
      if (proofs.length > 0) causes.push(proofs);
    }
    return causes;
  }

  async #differ(broken: Variant, mended: Variant): Promise<boolean> {
    const [now, before] = [this.#tally(broken), this.#tally(mended)];
    for (let size = LEAST; size <= MOST; size++) {
      if (!(await this.#fill([broken, mended], size))) break;
      const { fall } = exactTest([{ before, now }]);
      if (fall <= LEVEL) return true;
      // The more trials have shown nothing, the less it takes to give up.
      if (fall > 3 / size) break;
    }
    return false;
  }

  /** Whether it clearly fails with every edit undone, or clearly passes with them all in place. */
  async #confirmEnd(kind: 'elsewhere' | 'unrepeated'): Promise<Answer | null> {
    const { accepted, failed } = this.#question;
    const variant = kind === 'elsewhere' ? [] : this.#all;
    const tally = this.#tally(variant);
    // Laplace's rule, since 3 of 3 does not show that it always passed.
    const before = (accepted.passes + 1) / (accepted.trials + 2);
    const bar = kind === 'elsewhere' ? before - 0.1 : (before + rateOf(failed)) / 2;
    const beyond = (rate: number): number => (kind === 'elsewhere' ? bar - rate : rate - bar);
    for (let size = LEAST; size <= MOST && (await this.#fill([variant], size)); size++) {
      const interval = wilsonInterval(tally.passes, tally.trials, 0.99);
      if (interval.every((rate) => beyond(rate) > 0)) return { kind, tally };
      if (size >= 2 * LEAST && beyond(rateOf(tally)) < 0.1) break;
    }
    return null;
  }

  #tally(variant: Variant): Tally {
    const key = variant.toSorted((a, b) => a - b).join();
    return lookUp(this.#tallies, key, () => ({ passes: 0, trials: 0 }));
  }

  #fill(variants: readonly Variant[], size: number): Promise<boolean> {
    const lacking = (variant: Variant): number => Math.max(0, size - this.#tally(variant).trials);
    return this.#play(variants.flatMap((each) => Array<Variant>(lacking(each)).fill(each)));
  }

  /** A trial of each. False if the search may not spend that many. */
  async #play(variants: readonly Variant[]): Promise<boolean> {
    if (variants.length > this.#left) return false;
    this.#left -= variants.length;
    const trials = variants.map((variant) => ({
      variant: variant.toSorted((a, b) => a - b),
      index: this.#tally(variant).trials++,
    }));
    const passed = await this.#question.play(trials);
    for (const [at, variant] of variants.entries()) if (passed[at]) this.#tally(variant).passes++;
    return true;
  }
}
