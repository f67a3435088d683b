import { diffArrays } from 'diff/lib/diff/array.js';
import { clip } from '../../base/format.ts';
import { canonicalJson } from '../../base/json.ts';
import { sharedEnds } from '../../matching/explain/word-diff.ts';
import { type History, newEntries, type Preamble } from '../../recording/conversation.ts';
import type { ContractDiff, DiffStep, StepKind } from '../../types/diff.ts';
import type { Exchange } from '../../types/exchange.ts';
import { parseKeepingDigits } from '../../wire/exact-numbers.ts';

const MOST_STEPS = 100;
const LONGEST_TEXT = 4000;
const CONTEXT_STEPS = 10;
const CONTEXT_LENGTH = 200;

export interface Step {
  kind: StepKind;
  text: string;
}

export type Said = Pick<Exchange, 'call' | 'answer'>;

/** Without the prompt and the tools, whose changes are edits, and the model's reasoning. */
export function stepsOf(exchanges: readonly Said[]): Step[] {
  const history: History = new Map();
  const preamble: Preamble = new Map();
  return exchanges
    .flatMap(({ call, answer }) => {
      const bare = call.kind === 'model' ? { ...call, system: [], tools: [] } : call;
      return newEntries({ call: bare, answer }, history, preamble);
    })
    .flatMap(({ label: kind, text }) =>
      kind === 'tools' || kind === 'thinking' || kind === 'response' ? [] : { kind, text },
    );
}

/** Steps are partners when they are of one kind and, for calls and results, of one tool. */
function roleOf({ kind, text }: Step): string {
  return kind === 'calls' || kind === 'result' ? `${kind} ${text.split(' ', 1)[0]}` : kind;
}

/** The order of a JSON object's keys means nothing. */
function meaningOf(text: string): string {
  const start = text.indexOf('{');
  const json = start < 0 ? undefined : parseKeepingDigits(text.slice(start));
  return json === undefined ? text.trim() : text.slice(0, start) + canonicalJson(json);
}

function rowOf(kind: StepKind, was: string | null, now: string | null): DiffStep {
  const differs = was === null || now === null || meaningOf(was) !== meaningOf(now);
  // A difference far into a long text must not be cut off.
  const shared = differs && was && now ? sharedEnds(was, now)[0] : 0;
  const from = shared > LONGEST_TEXT - CONTEXT_LENGTH ? shared - CONTEXT_LENGTH : 0;
  const cut = (text: string | null): string | null =>
    text && clip(from > 0 ? `…${text.slice(from).toWellFormed()}` : text, LONGEST_TEXT);
  return { kind, was: cut(was), now: cut(now), differs };
}

/** Two conversations, step beside step. A call that took another's place stands beside it. */
export function pairSteps(
  before: readonly Step[],
  after: readonly Step[],
): Pick<ContractDiff, 'steps' | 'omitted'> {
  const [was, now] = [[...before], [...after]];
  const rows: DiffStep[] = [];
  let lost: Step[] = [];
  const flush = (): void => {
    for (const { kind, text } of lost) rows.push(rowOf(kind, text, null));
    lost = [];
  };
  for (const { count, added, removed } of diffArrays(before.map(roleOf), after.map(roleOf))) {
    if (!added) flush();
    const partners = added ? lost : was.splice(0, count);
    if (removed) lost = partners;
    for (const { kind, text } of removed ? [] : now.splice(0, count)) {
      const partner = partners[0]?.kind === kind ? partners.shift() : undefined;
      rows.push(rowOf(kind, partner?.text ?? null, text));
    }
  }
  flush();
  if (rows.length <= MOST_STEPS) return { steps: rows };
  const from = Math.max(0, rows.findIndex(({ differs }) => differs) - CONTEXT_STEPS);
  // The last step is the answer.
  const steps = [...rows.slice(from, -1).slice(0, MOST_STEPS - 1), ...rows.slice(-1)];
  return { steps, omitted: rows.length - steps.length };
}
