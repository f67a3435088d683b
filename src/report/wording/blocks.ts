import { formatCount } from '../../base/format.ts';
import type { Hunk } from '../../matching/explain/word-diff.ts';
import type { Place } from '../../types/contract.ts';

// What a report says, apart from its format. Every string here is raw and untrusted: each renderer
// escapes all of them.

export type Tone = 'good' | 'bad' | 'warn' | 'quiet';

export type Span = string | { code: string } | { place: Place };

export type Block =
  | { kind: 'line'; spans: Span[] }
  | { kind: 'point'; spans: Span[]; blocks: Block[] }
  | { kind: 'excerpt'; text: string }
  | { kind: 'diff'; hunk: Hunk };

export interface Status {
  label: string;
  tone: Tone;
}

/** One thing for the reader to look at. */
export interface Item extends Status {
  title: string;
  place: Place | null;
  /** The names of the contracts that it is about, if any. */
  names?: readonly string[];
  blocks: Block[];
}

export interface Section {
  heading: string;
  /** Information that needs no action, which a renderer may fold away. */
  minor: boolean;
  items: Item[];
}

export const line = (...spans: Span[]): Block => ({ kind: 'line', spans });

export const point = (spans: Span[], blocks: Block[] = []): Block => ({
  kind: 'point',
  spans,
  blocks,
});

export const code = (text: string): Span => ({ code: text });

export const placeText = (place: Place): string => `${place.file}:${place.line}`;

/** The blocks for the first `limit` things, and a count of the rest. */
export function firstFew<T>(
  things: readonly T[],
  limit: number,
  describe: (thing: T) => Block | Block[],
): Block[] {
  const shown = things.slice(0, limit).flatMap(describe);
  const rest = things.length - limit;
  return rest > 0 ? [...shown, line(`and ${formatCount(rest)} more`)] : shown;
}

/** `a, b, c and 4 more`. */
export function shortList(words: readonly string[], limit: number, separator = ', '): string {
  const shown = words.slice(0, limit).join(separator);
  return words.length > limit ? `${shown} and ${formatCount(words.length - limit)} more` : shown;
}
