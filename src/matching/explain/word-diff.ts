import { rememberLong } from '../../base/remember.ts';
import { align } from './align.ts';

const CONTEXT_LENGTH = 36;
const CHANGE_LENGTH = 160;
/** Changes this close, on one line, read as one. */
const JOINING_GAP = 12;

/** An excerpt leaves texts of this length whole, and shows this many changes of longer ones. */
const SHORT_TEXT = 200;
const MOST_PLACES = 4;

export interface Hunk {
  before: string;
  removed: string;
  added: string;
  after: string;
}

interface ChangedRun {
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

function shorten(text: string, length = CHANGE_LENGTH): string {
  return text.length <= length ? text : head(text, length / 2) + tail(text, length / 2).slice(1);
}

/** How many characters two texts share at their start, and how many more at their end. */
export function sharedEnds(a: string, b: string): [start: number, end: number] {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [start, end];
}

/** The lengths of the shared start and end, each drawn back so as to cut no word or character. */
function sharedWords(was: string, now: string): [number, number] {
  const [start, end] = sharedEnds(was, now);
  const before = was.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  const after = was.slice(was.length - end, was.length - end + CONTEXT_LENGTH);
  return [
    start - (/(\[(?=REDACTED))?[\w\u00C0-\u1FFF]+$|[\uD800-\uDBFF]$/.exec(before)?.[0].length ?? 0),
    end - (/^[\w\u00C0-\u1FFF]+|^[\uDC00-\uDFFF]/.exec(after)?.[0].length ?? 0),
  ];
}

/** In bounded time. `lead` is the text before the first change. */
function compareWords(was: string, now: string): { lead: string; runs: ChangedRun[] } {
  const lead: ChangedRun = { removed: '', added: '', kept: '' };
  const runs: ChangedRun[] = [];
  let run = lead;
  for (const [removed, added] of align(was, now)) {
    if (removed === added) {
      run.kept += added;
      continue;
    }
    if (run === lead || run.kept.length > JOINING_GAP || run.kept.includes('\n')) {
      run = { removed: '', added: '', kept: '' };
      runs.push(run);
    }
    run.removed += run.kept + removed;
    run.added += run.kept + added;
    run.kept = '';
  }
  // Joining may leave the same words at the ends of both sides.
  for (const [at, each] of runs.entries()) {
    const { removed, added } = each;
    const [start, end] = sharedWords(removed, added);
    (runs[at - 1] ?? lead).kept += added.slice(0, start);
    each.kept = added.slice(added.length - end) + each.kept;
    each.removed = removed.slice(start, removed.length - end);
    each.added = added.slice(start, added.length - end);
  }
  return { lead: lead.kept, runs };
}

const comparerOf = rememberLong((was) => rememberLong((now) => compareWords(was, now)));

/** Every change between two texts, whole, with the unchanged text up to its neighbours. */
export function findHunks(was: string, now: string): Hunk[] {
  const { lead, runs } = comparerOf(was)(now);
  return runs.map(({ removed, added, kept }, at) => ({
    before: runs[at - 1]?.kept ?? lead,
    removed,
    added,
    after: kept,
  }));
}

/** A hunk that fits on a line or two. */
export function shortHunk({ before, removed, added, after }: Hunk): Hunk {
  return {
    before: tail(before, CONTEXT_LENGTH),
    removed: shorten(removed),
    added: shorten(added),
    after: head(after, CONTEXT_LENGTH),
  };
}

/** The changed words of two texts, each with a little context. */
export function wordDiff(was: string, now: string): Hunk[] {
  return findHunks(was, now).map(shortHunk);
}

/** Two texts, each cut down to where it differs from the other. */
export function excerptDifference(was: string, now: string): [string, string] {
  if (Math.max(was.length, now.length) <= SHORT_TEXT) return [was, now];
  const { lead, runs } = comparerOf(was)(now);
  const shown = runs.slice(0, MOST_PLACES);
  const excerpt = (side: 'removed' | 'added'): string =>
    shown.reduce(
      (text, run) => {
        const isLast = run === shown.at(-1);
        const kept = isLast
          ? head(run.kept, CONTEXT_LENGTH)
          : shorten(run.kept, 1.5 * CONTEXT_LENGTH);
        const more = isLast && run !== runs.at(-1) && kept === run.kept ? '…' : '';
        return text + shorten(run[side]) + kept + more;
      },
      tail(lead, CONTEXT_LENGTH),
    );
  return [excerpt('removed'), excerpt('added')];
}
