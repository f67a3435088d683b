import { sum } from '../../base/collections.ts';
import { asBlocked } from '../../base/errors.ts';
import type { BaselineEntry } from '../../baseline/entry.ts';
import { level } from '../../matching/explain/describe-changes.ts';
import { STRICT } from '../../matching/policy.ts';
import { createTextRules } from '../../matching/text-rules.ts';
import { AGENT_TRACK, type Recording } from '../../recording/store/recording-store.ts';
import { mapAnswer, mapCall } from '../../redaction/exchange-texts.ts';
import { maskValues } from '../../redaction/hide-values.ts';
import type { ContractReport, TrialReport } from '../../types/report.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { TrialRun } from '../trial/run-trial.ts';
import { pairSteps, type Said, type Step, stepsOf } from './pair-steps.ts';

const MOST_ACCEPTED = 5;
/** Words, numbers such as 49.90, and single characters of scripts without spaces. */
const WORD = /[\w\u00C0-\u1FFF]+(?:[.,]\d+)*|\p{L}/gu;

interface Conversation {
  index: number;
  exchanges: readonly Said[];
  /** The user's first words, which vary if a simulated user opens. */
  opening: string | undefined;
  answers: Set<string>;
  calls: Set<string>;
}

interface Example {
  /** A failed trial says most, then one that passed, then one that could not finish. */
  rank: number;
  /** 1 if the two open differently, which would hide the step that matters. */
  apart: number;
  distance: number;
  was: Conversation;
  now: Conversation;
}

/** Picks the trial of a contract that best shows a change, and the accepted one most like it. */
export class DiffWatch {
  readonly #run: RunContext;
  readonly #ids: Set<string | null>;
  readonly #load: () => Conversation[];
  #accepted: Conversation[] | undefined;
  /** By the trial's index: how far its answers are from the nearest accepted ones. */
  readonly #distances = new Map<number, number>();
  #example: Example | undefined;

  constructor(
    run: RunContext,
    id: string,
    entry: BaselineEntry | undefined,
    stored: readonly Recording[],
  ) {
    const recorded = entry?.trials.filter(({ recording }) => recording !== null) ?? [];
    this.#run = run;
    this.#ids = new Set(recorded.map(({ recording }) => recording));
    this.#load = () =>
      (recorded.some(({ passed }) => passed) ? recorded.filter(({ passed }) => passed) : recorded)
        .slice(0, MOST_ACCEPTED)
        .flatMap(
          ({ recording }) =>
            stored.find((it) => it.id === recording) ?? run.store.find(id, recording ?? '') ?? [],
        )
        .map(({ index, tracks }) => conversationOf(index, tracks[AGENT_TRACK] ?? []));
  }

  note(index: number, { outcome, tracks }: TrialRun): void {
    const played = tracks.played.get(AGENT_TRACK);
    const trial = outcome.kind === 'done' ? outcome.value : undefined;
    if (!played || outcome.kind === 'error' || this.#ids.has(trial?.recording?.id ?? '')) return;
    // A stale trial's last request may hold what a tool now gives.
    const asked = !trial && played.missed ? [{ call: played.missed, answer: NO_ANSWER }] : [];
    const exchanges = [...played.exchanges, ...asked];
    const accepted = (this.#accepted ??= this.#load());
    if (exchanges.length === 0 || accepted.length === 0) return;

    const now = conversationOf(index, exchanges);
    this.#distances.set(index, nearest(now, accepted));
    const rank = trial ? Number(!trial.passed) : -1;
    const [example] = accepted
      .map((was): Example => {
        const distance = distanceOf(was.calls, now.calls) + distanceOf(was.answers, now.answers);
        return { rank, apart: Number(was.opening !== now.opening), distance, was, now };
      })
      .sort((a, b) => a.apart - b.apart || a.distance - b.distance);
    // In whatever order trials end, the same one is chosen.
    [this.#example] = [example ?? [], this.#example ?? []]
      .flat()
      .sort(
        (a, b) =>
          b.rank - a.rank ||
          a.apart - b.apart ||
          b.distance - a.distance ||
          a.now.index - b.now.index,
      );
  }

  report(trials: readonly TrialReport[]): Pick<ContractReport, 'diff'> {
    if (!this.#example) return {};
    const { rank, was, now } = this.#example;
    try {
      const [before, after] = [this.#shown(was), this.#shown(now)];
      // What a stale trial did not get to has not gone.
      const paired = pairSteps(rank < 0 ? before.slice(0, after.length) : before, after);
      if (!paired.steps.some(({ differs }) => differs)) return {};
      const moved = this.#moved(trials);
      return { diff: { trial: now.index, acceptedTrial: was.index, moved, ...paired } };
    } catch (slowPattern) {
      this.#run.setting.warn(`Before and after is not shown: ${asBlocked(slowPattern).reason}`);
      return {};
    }
  }

  /** An agent that words every answer anew has not moved by doing so again. */
  #moved(trials: readonly TrialReport[]): number {
    const accepted = this.#accepted ?? [];
    const spread = accepted.map((one, at) => nearest(one, accepted.toSpliced(at, 1)));
    const distances = trials.map(({ index }) => this.#distances.get(index) ?? 0);
    return Math.max(0, Math.round(1000 * (mean(distances) - mean(spread))) / 1000);
  }

  /** Masked with whole requests, which may give a secret away, and with ignored values levelled. */
  #shown({ exchanges }: Conversation): Step[] {
    const { redactor, suite } = this.#run;
    const scanner = redactor.createScanner();
    const masked = maskValues(
      (map) =>
        exchanges.map(({ call, answer }) => ({
          call: mapCall(call, map),
          answer: mapAnswer(answer, map),
        })),
      scanner,
    );
    const rules = createTextRules(
      { ...STRICT, ignore: suite.cassettes.ignore },
      scanner,
      new Map(),
    );
    return stepsOf(masked).map(({ kind, text }) => ({
      kind,
      text: level(text, { role: 'plain', zone: 'other' }, rules),
    }));
  }
}

const NO_ANSWER: Said['answer'] = {
  kind: 'reply',
  reply: { parts: [], finishReason: null, usage: null },
};

function conversationOf(index: number, exchanges: readonly Said[]): Conversation {
  const steps = stepsOf(exchanges);
  const wordsOf = (...kinds: Step['kind'][]): Set<string> =>
    new Set(
      steps.flatMap(
        ({ kind, text }) => (kinds.includes(kind) && text.toLowerCase().match(WORD)) || [],
      ),
    );
  const opening = steps.find(({ kind }) => kind === 'user')?.text;
  return {
    index,
    exchanges,
    opening,
    answers: wordsOf('assistant', 'refusal'),
    calls: wordsOf('calls'),
  };
}

/** Jaccard's: the share of all the words that only one side has. */
function distanceOf(a: Set<string>, b: Set<string>): number {
  const all = new Set([...a, ...b]).size;
  return all === 0 ? 0 : (2 * all - a.size - b.size) / all;
}

function nearest(one: Conversation, others: readonly Conversation[]): number {
  const distances = others.map(({ answers }) => distanceOf(answers, one.answers));
  return distances.length === 0 ? 0 : Math.min(...distances);
}

function mean(values: readonly number[]): number {
  return sum(values) / Math.max(1, values.length);
}
