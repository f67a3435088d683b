import { diffArrays } from 'diff/lib/diff/array.js';

/** Words of alphabetic scripts, masks such as `[REDACTED]`, and single characters of other scripts. */
const TOKEN = /[\w\u00C0-\u1FFF]+|\[REDACTED\w*\]|\s+|./gsu;
const LINE = /[^\n]*\n|[^\n]+/g;
/** The exact comparison is quadratic in the number of differences, so it stops at this many. */
const MAX_EDITS = 400;
/** Tokens in a row that must be unique to tie two texts together: about three words. */
const PHRASE = 6;

/** A stretch of two texts. It is unchanged if the sides are equal. */
export type Piece = [was: string, now: string];

type Compare = (was: string[], now: string[]) => Piece[];

/**
 * Two texts in pieces. Lines that each text has just once tie them together; then such phrases do.
 * Only what lies between is compared word by word, so a long text with many edits stays quick.
 */
export function align(was: string, now: string): Piece[] {
  return betweenAnchors(was.match(LINE) ?? [], now.match(LINE) ?? [], 1, (left, right) => {
    const [a, b] = [tokensOf(left.join('')), tokensOf(right.join(''))];
    return exactly(a, b) ?? betweenAnchors(a, b, PHRASE, (c, d) => exactly(c, d) ?? byLine(c, d));
  });
}

const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

function exactly(was: string[], now: string[]): Piece[] | undefined {
  if (was.length === 0 || now.length === 0) return [[was.join(''), now.join('')]];
  return diffArrays(was, now, { maxEditLength: MAX_EDITS })?.map(({ value, added, removed }) => {
    const text = value.join('');
    return [added ? '' : text, removed ? '' : text];
  });
}

/** The last resort, for text that repeats itself or has nothing in common. */
function byLine(was: string[], now: string[]): Piece[] {
  const whole: Piece = [was.join(''), now.join('')];
  const [left = [], right = []] = whole.map((text): string[] => text.match(LINE) ?? []);
  if (left.length < 2 || left.length !== right.length) return [whole];
  return left.flatMap((line, at): Piece[] => {
    const other = right[at] ?? '';
    return exactly(tokensOf(line), tokensOf(other)) ?? [[line, other]];
  });
}

/** Patience diff, on runs of `length` items. */
function betweenAnchors(was: string[], now: string[], length: number, compare: Compare): Piece[] {
  const inNow = uniqueRuns(now, length);
  const shared = [...uniqueRuns(was, length)].flatMap(([run, at]): Anchor[] => {
    const to = inNow.get(run) ?? -1;
    return at < 0 || to < 0 ? [] : [[at, to]];
  });
  const pieces: Piece[][] = [];
  let [left, right] = [0, 0];
  for (const [at, to] of longestRising(shared)) {
    if (at > left || to > right) pieces.push(compare(was.slice(left, at), now.slice(right, to)));
    pieces.push([[was[at] ?? '', now[to] ?? '']]);
    [left, right] = [at + 1, to + 1];
  }
  return [...pieces, compare(was.slice(left), now.slice(right))].flat();
}

/** Where each run starts; -1 for one that repeats, or is blank and so says nothing. */
function uniqueRuns(items: readonly string[], length: number): Map<string, number> {
  const starts = new Map<string, number>();
  for (let at = 0; at + length <= items.length; at++) {
    const run = items.slice(at, at + length).join('');
    starts.set(run, starts.has(run) || run.trim() === '' ? -1 : at);
  }
  return starts;
}

type Anchor = [was: number, now: number];

/** The most anchors that are in the same order in both texts. */
function longestRising(anchors: readonly Anchor[]): Anchor[] {
  interface Link {
    anchor: Anchor;
    previous: Link | undefined;
  }
  const ends: Link[] = [];
  for (const anchor of anchors) {
    const at = ends.findLastIndex((end) => end.anchor[1] < anchor[1]) + 1;
    ends[at] = { anchor, previous: ends[at - 1] };
  }
  const chain: Anchor[] = [];
  for (let link = ends.at(-1); link; link = link.previous) chain.push(link.anchor);
  return chain.reverse();
}
