const SHORT_TEXT = 200;
const CONTEXT = 40;
const MOST_PLACES = 4;

/** Two texts, each cut down to where it differs from the other. */
export function excerptDifference(expected: string, actual: string): [string, string] {
  if (Math.max(expected.length, actual.length) <= SHORT_TEXT) return [expected, actual];
  const { head, tail } = sharedEnds(expected, actual);
  if (Math.max(expected.length, actual.length) - head - tail <= SHORT_TEXT) {
    return excerptOnePlace(expected, actual);
  }

  // Edits that lie far apart are shown one by one, if each sentence has its counterpart.
  const [before, after] = [sentencesOf(expected), sentencesOf(actual)];
  const [were, are] = [withoutShared(before, after), withoutShared(after, before)];
  if (were.length !== are.length || were.length === 0) return excerptOnePlace(expected, actual);
  const places = were.slice(0, MOST_PLACES).map((was, at) => excerptOnePlace(was, are[at] ?? ''));
  const join = (side: 0 | 1): string =>
    `…${places.map((place) => place[side]).join('…')}…`.replace(/…+/g, '…');
  return [join(0), join(1)];
}

/** How many characters two texts share at their start, and how many more at their end. */
export function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

function excerptOnePlace(expected: string, actual: string): [string, string] {
  const { head, tail } = sharedEnds(expected, actual);
  const cut = (text: string): string => {
    const start = Math.max(0, head - CONTEXT);
    const end = Math.min(text.length, text.length - tail + CONTEXT);
    const keep = CONTEXT + SHORT_TEXT / 2;
    const middle =
      end - start > 2 * keep
        ? `${text.slice(start, start + keep)}…${text.slice(end - keep, end)}`
        : text.slice(start, end);
    const excerpt = `${start > 0 ? '…' : ''}${middle}${end < text.length ? '…' : ''}`;
    // A cut may fall inside a surrogate pair.
    return excerpt.replace(/\p{Surrogate}/gu, '');
  };
  return [cut(expected), cut(actual)];
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=\n|[.!?,] |[。！？])/);
}

function withoutShared(sentences: string[], others: string[]): string[] {
  const shared = new Set(others);
  return sentences.filter((sentence) => !shared.has(sentence));
}
