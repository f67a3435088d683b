import { diffArrays } from 'diff/lib/diff/array.js';
import { sharedEnds } from '../../matching/explain/excerpt.ts';
import type { Hunk } from './blocks.ts';

/** Words of alphabetic scripts, and single characters of others, which put no space between words. */
const TOKEN = /[\w\u00C0-\u1FFF]+|\s+|./gsu;
const CONTEXT_LENGTH = 36;
const CHANGE_LENGTH = 160;
/** Changes this close read as one. */
const JOINING_GAP = 12;
/** Past these, all that lies between the first and the last difference is one change. */
const MAX_EDITS = 400;
const MAX_COMPARED_LENGTH = 200_000;

interface Run {
  removed: string;
  added: string;
  /** The unchanged text up to the next change. */
  kept: string;
}

function head(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).replace(/ \w{1,12}$|[\uD800-\uDBFF]$/, '')}…`;
}

function tail(text: string, length: number): string {
  if (text.length <= length) return text;
  return `…${text.slice(-length).replace(/^\w{1,12} |^[\uDC00-\uDFFF]/, '')}`;
}

function shorten(change: string): string {
  if (change.length <= CHANGE_LENGTH) return change;
  return head(change, CHANGE_LENGTH / 2) + tail(change, CHANGE_LENGTH / 2).slice(1);
}

/** The lengths of the shared start and end, each drawn back so as to cut no word or character. */
function sharedWords(was: string, now: string): [number, number] {
  const { head: start, tail: end } = sharedEnds(was, now);
  const before = was.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  const after = was.slice(was.length - end, was.length - end + CONTEXT_LENGTH);
  return [
    start - (/[\w\u00C0-\u1FFF]+$|[\uD800-\uDBFF]$/.exec(before)?.[0].length ?? 0),
    end - (/^[\w\u00C0-\u1FFF]+|^[\uDC00-\uDFFF]/.exec(after)?.[0].length ?? 0),
  ];
}

function changedRuns(was: string, now: string, lead: Run): Run[] {
  const parts =
    was.length + now.length <= MAX_COMPARED_LENGTH
      ? diffArrays(was.match(TOKEN) ?? [], now.match(TOKEN) ?? [], { maxEditLength: MAX_EDITS })
      : undefined;
  if (!parts) return [{ removed: was, added: now, kept: '' }];
  const runs: Run[] = [];
  let run = lead;
  for (const { value, added, removed } of parts) {
    const text = value.join('');
    if (!added && !removed) {
      run.kept += text;
      continue;
    }
    if (run === lead || run.kept.length > JOINING_GAP) {
      run = { removed: '', added: '', kept: '' };
      runs.push(run);
    }
    run.removed += run.kept + (removed ? text : '');
    run.added += run.kept + (added ? text : '');
    run.kept = '';
  }
  return runs;
}

/** The changed words of two texts, each with a little context, in bounded time. */
export function wordDiff(was: string, now: string): Hunk[] {
  const [start, end] = sharedWords(was, now);
  const lead: Run = { removed: '', added: '', kept: was.slice(0, start) };
  const middle = (text: string): string => text.slice(start, text.length - end);
  const runs = changedRuns(middle(was), middle(now), lead);
  return runs.map(({ removed, added, kept }, at) => ({
    before: tail((runs[at - 1] ?? lead).kept, CONTEXT_LENGTH),
    removed: shorten(removed),
    added: shorten(added),
    after: head(at === runs.length - 1 ? kept + was.slice(was.length - end) : kept, CONTEXT_LENGTH),
  }));
}
