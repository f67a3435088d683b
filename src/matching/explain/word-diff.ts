import { diffArrays } from 'diff/lib/diff/array.js';

/** Words of alphabetic scripts, and single characters of others, which put no space between words. */
const TOKEN = /[\w\u00C0-\u1FFF]+|\s+|./gsu;
const CONTEXT_LENGTH = 36;
const CHANGE_LENGTH = 160;
/** Changes this close read as one. */
const JOINING_GAP = 12;
/** Past these, all that lies between the first and the last difference is one change. */
const MAX_EDITS = 400;
const MAX_COMPARED_LENGTH = 200_000;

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
    start - (/[\w\u00C0-\u1FFF]+$|[\uD800-\uDBFF]$/.exec(before)?.[0].length ?? 0),
    end - (/^[\w\u00C0-\u1FFF]+|^[\uDC00-\uDFFF]/.exec(after)?.[0].length ?? 0),
  ];
}

function changedRuns(was: string, now: string, lead: ChangedRun): ChangedRun[] {
  const parts =
    was.length + now.length <= MAX_COMPARED_LENGTH
      ? diffArrays(was.match(TOKEN) ?? [], now.match(TOKEN) ?? [], { maxEditLength: MAX_EDITS })
      : undefined;
  if (!parts) return [{ removed: was, added: now, kept: '' }];
  const runs: ChangedRun[] = [];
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

/** In bounded time. `lead` is the text before the first change. */
function compareWords(was: string, now: string): { lead: string; runs: ChangedRun[] } {
  const [start, end] = sharedWords(was, now);
  const lead: ChangedRun = { removed: '', added: '', kept: was.slice(0, start) };
  const middle = (text: string): string => text.slice(start, text.length - end);
  const runs = changedRuns(middle(was), middle(now), lead);
  (runs.at(-1) ?? lead).kept += was.slice(was.length - end);
  return { lead: lead.kept, runs };
}

/** The changed words of two texts, each with a little context. */
export function wordDiff(was: string, now: string): Hunk[] {
  const { lead, runs } = compareWords(was, now);
  return runs.map(({ removed, added, kept }, at) => ({
    before: tail(runs[at - 1]?.kept ?? lead, CONTEXT_LENGTH),
    removed: shorten(removed),
    added: shorten(added),
    after: head(kept, CONTEXT_LENGTH),
  }));
}

/** Two texts, each cut down to where it differs from the other. */
export function excerptDifference(was: string, now: string): [string, string] {
  if (Math.max(was.length, now.length) <= SHORT_TEXT) return [was, now];
  const { lead, runs } = compareWords(was, now);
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
