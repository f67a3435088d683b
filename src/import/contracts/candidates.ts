import { groupsBySize, sum } from '../../base/collections.ts';
import { hashOf } from '../../base/json.ts';
import type { HistoryMessage } from '../../types/trace.ts';
import type { Fields, ImportedTrace, Source } from '../trace.ts';
import { assertionsOf, tidied } from './assertions.ts';

/** A contract's default `passRate`: what fewer of its repeats did, it could not be held to. */
const AGREEMENT = 0.8;
/** Past this much, in characters, only an input that takes a new path is kept; past twice, a new tool. */
const MAX_HELD = 5_000_000;
/** What a candidate adds to that besides its text. */
const CANDIDATE_SIZE = 1000;
const MAX_TALLIED = 100;

/** One input, and what the traces that had it did. */
export interface Candidate extends Pick<ImportedTrace, 'tokens' | 'steps' | 'ms'> {
  source: Source;
  count: number;
  history: HistoryMessage[];
  /** For each assertion, as JSON, the number of traces in which it held. */
  turns: { input: string; tally: Map<string, number> }[];
  paths: Map<string, number>;
  failedTools: string[];
}

/** Merges repeats as they come, in bounded memory. */
export class Candidates {
  readonly #byInput = new Map<string, Candidate>();
  readonly #paths = new Set<string>();
  readonly #tools = new Set<string>();
  #held = 0;
  /** Traces that came after memory was full, and showed nothing new. */
  passedOver = 0;

  get all(): Candidate[] {
    return [...this.#byInput.values()];
  }

  add(trace: ImportedTrace, source: Source): void {
    const { history, turns } = trace;
    const texts = [...history.map(({ content }) => content), ...turns.map(({ input }) => input)];
    const key = hashOf([history.length, ...texts.map(folded)]);
    const runs = turns.flatMap(({ tools }) => tools);
    // How often a tool is called in a row makes no other path.
    const names = runs.map(({ name }) => name).filter((name, at, all) => name !== all[at - 1]);
    const path = JSON.stringify(names);

    let candidate = this.#byInput.get(key);
    if (!candidate) {
      const isWanted =
        this.#held < MAX_HELD ||
        (this.#held < 2 * MAX_HELD && !this.#paths.has(path)) ||
        (this.#held < 3 * MAX_HELD && names.some((name) => !this.#tools.has(name)));
      if (!isWanted) {
        this.passedOver++;
        return;
      }
      const tallies = turns.map(({ input }) => ({ input, tally: new Map<string, number>() }));
      candidate = { source, count: 0, history, turns: tallies, paths: new Map(), failedTools: [] };
      this.#byInput.set(key, candidate);
      this.#held += texts.join('').length + CANDIDATE_SIZE * turns.length + path.length * 10;
      this.#paths.add(path);
      for (const name of names) this.#tools.add(name);
    }

    candidate.count++;
    count(candidate.paths, path);
    let said = history.flatMap(({ role, content }) => (role === 'user' ? content : [])).join('\n');
    for (const [at, turn] of turns.entries()) {
      said += `\n${turn.input}`;
      const tally = candidate.turns[at]?.tally;
      for (const assertion of assertionsOf(turn, said))
        if (tally) count(tally, JSON.stringify(assertion));
    }
    for (const spend of ['tokens', 'steps', 'ms'] as const) {
      candidate[spend] = Math.max(candidate[spend] ?? 0, trace[spend] ?? 0);
    }
    const failed = runs.filter(({ result }) => result === 'failed').map(({ name }) => name);
    candidate.failedTools = [...new Set([...candidate.failedTools, ...failed])];
  }
}

function folded(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[ .!?。]{1,9}$/, '');
}

function count(tally: Map<string, number>, key: string): void {
  if (tally.has(key) || tally.size < MAX_TALLIED) tally.set(key, (tally.get(key) ?? 0) + 1);
}

/** For each turn, what nearly all the repeats did. */
export function agreedAssertions({ turns, count: traces }: Candidate): Fields[][] {
  return turns.map(({ tally }) =>
    tidied(
      [...tally]
        .filter(([, held]) => held / traces >= AGREEMENT)
        .map(([json]) => JSON.parse(json) as Fields),
    ),
  );
}

/** The path that most of its traces took. */
export function pathOf({ paths }: Candidate): string {
  return [...paths].reduce((most, path) => (path[1] > most[1] ? path : most))[0];
}

/**
 * Best first: paths that add the most unseen tools, then the other paths by how common they are,
 * each with its most common input. Then a second input of each path, and so on.
 */
export function inOrderOfCoverage(candidates: readonly Candidate[]): Candidate[] {
  const traces = (group: Candidate[]): number => sum(group, ({ count }) => count);
  const left = groupsBySize(candidates, pathOf)
    .map((group) => ({
      group: group.sort((a, b) => b.count - a.count),
      tools: new Set(JSON.parse(pathOf(group[0])) as string[]),
      traces: traces(group),
    }))
    .sort((a, b) => b.traces - a.traces);
  const first: typeof left = [];
  // A thousand is more than a person will edit, and bounds the search.
  while (left.length > 0 && first.length < 1000) {
    const best = left.reduce((most, path) => (path.tools.size > most.tools.size ? path : most));
    if (best.tools.size === 0) break;
    first.push(...left.splice(left.indexOf(best), 1));
    for (const { tools } of left) for (const tool of best.tools) tools.delete(tool);
  }
  return [...first, ...left]
    .flatMap(({ group }) => group.map((candidate, round) => ({ candidate, round })))
    .sort((a, b) => a.round - b.round)
    .map(({ candidate }) => candidate);
}
