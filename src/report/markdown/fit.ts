import { formatCount } from '../../base/format.ts';

/** A part of the report that can be cut between its entries and stay well-formed. */
export interface Chapter {
  /** Names the entries in the note on what was left out. */
  name: string;
  open: string;
  close: string;
  entries: { full: string; brief?: string }[];
}

export interface Page {
  /** Whole paragraphs, the most important first. */
  head: string[];
  chapters: Chapter[];
  foot: string[];
}

const bytes = (text: string): number => Buffer.byteLength(text);

const paragraphs = (texts: readonly string[]): string =>
  texts.map((text) => `${text}\n\n`).join('');

function cutNote(leftOut: readonly string[]): string {
  return `> Cut to fit. Left out: ${leftOut.join('; ')}. The JSON and HTML reports hold everything.\n\n`;
}

const someOf = (count: number, { name, entries }: Chapter): string =>
  `${formatCount(count)} of ${formatCount(entries.length)} under "${name}"`;

/** Fills `room` in order. It stops at the first entry that does not fit, so what comes first is dropped last. */
function fill(chapters: readonly Chapter[], room: number): { text: string; leftOut: string[] } {
  let text = '';
  const leftOut: string[] = [];
  for (const chapter of chapters) {
    let left = room - bytes(text + chapter.open + chapter.close);
    const kept: string[] = [];
    let shortened = 0;
    for (const { full, brief = full } of leftOut.length === 0 ? chapter.entries : []) {
      const entry = bytes(full) <= left ? full : brief;
      left -= bytes(entry);
      if (left < 0) break;
      kept.push(entry);
      if (entry !== full) shortened++;
    }
    if (kept.length > 0) text += chapter.open + kept.join('') + chapter.close;
    const missing = chapter.entries.length - kept.length;
    if (missing > 0) leftOut.push(someOf(missing, chapter));
    if (shortened > 0) leftOut.push(`the details of ${someOf(shortened, chapter)}`);
  }
  return { text, leftOut };
}

/** The page in at most `maxBytes` of UTF-8, saying what was left out. */
export function fitPage({ head, chapters, foot }: Page, maxBytes: number): string {
  const frame = (body: string): string => paragraphs(head) + body + paragraphs(foot);
  const whole = frame(fill(chapters, Infinity).text);
  if (bytes(whole) <= maxBytes) return whole;

  // The note's own length depends on the cut, so make room for it until it fits.
  for (let room = maxBytes - bytes(frame('')); room >= 0;) {
    const { text, leftOut } = fill(chapters, room);
    const page = frame(text + cutNote(leftOut));
    if (bytes(page) <= maxBytes) return page;
    if (text === '') break;
    room = bytes(text) - (bytes(page) - maxBytes);
  }
  const note = cutNote(['all details']);
  const [verdict = ''] = head;
  const shortest = [paragraphs(head) + note, paragraphs([verdict]) + note, verdict];
  return shortest.find((page) => bytes(page) <= maxBytes) ?? '';
}
