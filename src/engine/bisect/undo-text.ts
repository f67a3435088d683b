import { asText } from '../../base/json.ts';
import type { Suspect } from '../../types/bisection.ts';
import { MASK } from '../edits/locate-edits.ts';

/** With less than this to go by, a place is found by chance. */
const SHORTEST_CLUE = 16;

/** Puts back the old words of each hunk that is found in just one place of the text. */
export function undoHunks(text: string, hunks: readonly Suspect[]): string {
  const places = hunks.flatMap((hunk) => {
    const span = locate(text, hunk);
    return span ? { ...span, was: asText(hunk.was) } : [];
  });
  let [undone, from] = ['', 0];
  for (const { start, end, was } of places.sort((a, b) => a.start - b.start)) {
    if (start < from) continue;
    undone += text.slice(from, start) + was;
    from = end;
  }
  return undone + text.slice(from);
}

/** The text round a hunk may be another contract's, or hold today's date, so less of it is tried too. */
function locate(
  text: string,
  { before = '', now, after = '' }: Suspect,
): { start: number; end: number } | undefined {
  const [lead = '', tail = ''] = [before.split(MASK).at(-1), after.split(MASK)[0]];
  const contexts = [
    [lead, tail],
    [lead.slice(-SHORTEST_CLUE), tail.slice(0, SHORTEST_CLUE)],
    [lead, ''],
    ['', tail],
  ];
  const pieces = asText(now).split(MASK);
  for (const [at, [left = '', right = '']] of contexts.entries()) {
    if (at > 0 && (left + pieces.join('') + right).length < SHORTEST_CLUE) continue;
    const clues = [...pieces];
    clues[0] = left + clues[0];
    clues.push(`${clues.pop()}${right}`);
    const spans = spansOf(text, clues).filter(
      ({ start, end }) =>
        at > 0 || ((before !== '' || start === 0) && (after !== '' || end === text.length)),
    );
    const [only, other] = spans;
    if (only && !other) return { start: only.start + left.length, end: only.end - right.length };
  }
  return undefined;
}

/** Where the clues stand in order, with any value between them. */
function spansOf(text: string, [first = '', ...rest]: string[]): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = [];
  for (let start = text.indexOf(first); start >= 0; start = text.indexOf(first, start + 1)) {
    let end = start + first.length;
    for (const clue of rest) {
      const at = clue === '' ? text.length : text.indexOf(clue, end);
      if (at < 0) return spans;
      end = at + clue.length;
    }
    spans.push({ start, end });
    if (first === '') break;
  }
  return spans;
}
