/** What redaction takes out. `value` is a match of one of the user's `redact` patterns. */
export type HiddenKind = 'secret' | 'email' | 'phone' | 'value';

/** What stays in a recording, but may differ in a request that matches it. */
type IgnoredKind = 'date' | 'uuid' | 'ignored' | 'restored';

export type SpanKind = HiddenKind | IgnoredKind | 'placeholder';

/** A stretch of text that a detector found. */
export interface Span<Kind = SpanKind> {
  start: number;
  end: number;
  kind: Kind;
}

/** The matches of a global pattern that are not empty and that `accept` takes. */
export function patternSpans<Kind>(
  text: string,
  pattern: RegExp,
  kind: Kind,
  accept: (match: string) => boolean = () => true,
): Span<Kind>[] {
  const spans: Span<Kind>[] = [];
  // Most text has no match, and `matchAll` copies the pattern each time.
  if (text.search(pattern) === -1) return spans;
  for (const { 0: match, index: start } of text.matchAll(pattern)) {
    if (match !== '' && accept(match)) spans.push({ start, end: start + match.length, kind });
  }
  return spans;
}

/** From this length on, a value is not part of another word by chance. */
const UNMISTAKABLE_LENGTH = 12;

/** Where `value` stands in `text`. A short one must stand as a word of its own. */
export function literalSpans<Kind>(text: string, value: string, kind: Kind): Span<Kind>[] {
  const spans: Span<Kind>[] = [];
  for (let start = text.indexOf(value); start !== -1;) {
    const end = start + value.length;
    const before = text[start - 2] === '\\' ? '' : text.charAt(start - 1);
    if (value.length >= UNMISTAKABLE_LENGTH || !/[a-z\d]/i.test(before + text.charAt(end))) {
      spans.push({ start, end, kind });
    }
    start = text.indexOf(value, end);
  }
  return spans;
}

/** In order, with overlapping spans joined, so that no part of either is left out. */
export function mergeSpans<Kind>(spans: readonly Span<Kind>[]): Span<Kind>[] {
  const merged: Span<Kind>[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last === undefined || span.start >= last.end) merged.push({ ...span });
    else if (span.end > last.end) {
      last.end = span.end;
      if (last.kind === 'placeholder') last.kind = span.kind;
    }
  }
  return merged;
}

export function replaceSpans<Kind>(
  text: string,
  spans: readonly Span<Kind>[],
  replace: (value: string, kind: Kind) => string,
): string {
  let result = '';
  let at = 0;
  for (const { start, end, kind } of mergeSpans(spans)) {
    result += text.slice(at, start) + replace(text.slice(start, end), kind);
    at = end;
  }
  return result + text.slice(at);
}

/** The source of a pattern for "not after one of these", where `\n` in quoted JSON is a gap too. */
export function notAfter(characters: string): string {
  return String.raw`(?:(?<![${characters}])|(?<=\\[nrt]))`;
}
