import { literalSpans, type Span } from '../spans.ts';
import { unescape } from './unescape.ts';

/** Finds one value, however it was escaped or encoded. */
export type FindValue = (text: string) => Span<'secret'>[];

/** Fewer characters of base64 turn up in an image by chance. */
const UNMISTAKABLE_BASE64 = 10;
/** How much base64 on either side goes with the secret, as the user name in `Basic …` does. */
const BASE64_MARGIN = 96;

export function createValueFinder(value: string): FindValue {
  // Escaping leaves letters and digits alone, so most texts are ruled out by a plain search.
  const anchor = value.split(/[^A-Za-z\d]/).reduce((a, b) => (b.length > a.length ? b : a));
  const unescaped = unescape(value).text || value;
  const forms = [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
  ];
  const inBase64 = [...new Set(forms.flatMap(base64Cores))];
  const hex = Buffer.from(value).toString('hex');
  const inHex = [...new Set([hex, hex.toUpperCase()])];

  return (text) => {
    const spans: Span<'secret'>[] = [];
    if (text.length < value.length) return spans;
    if (text.includes(anchor)) {
      for (const span of literalSpans(text, value, 'secret' as const)) spans.push(span);
      const plain = unescape(text);
      for (const found of literalSpans(plain.text, unescaped, null)) {
        const [start, end] = plain.source(found.start, found.end);
        spans.push({ start, end, kind: 'secret' });
      }
    }
    for (const form of inHex) for (const span of occurrences(text, form)) spans.push(span);
    for (const core of inBase64) {
      for (const span of occurrences(text, core)) {
        const whole = wholeBase64(text, span);
        if (whole || core.length >= UNMISTAKABLE_BASE64) spans.push(whole ?? span);
      }
    }
    return spans;
  };
}

/**
 * Base64 takes three bytes at a time, so a value has three spellings, by what comes before it. Each
 * is given without the characters at its ends that depend on its neighbours, in both alphabets.
 */
function base64Cores(value: string): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.concat([Buffer.alloc(offset), Buffer.from(value)]);
    const [from, to] = [Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    const core = bytes.toString('base64').slice(from, to);
    return [core, encodeURIComponent(core), bytes.toString('base64url').slice(from, to)];
  });
}

/** Null within a long text, such as an attachment, whose other changes must still be seen. */
function wholeBase64(text: string, span: Span<'secret'>): Span<'secret'> | null {
  const isBase64 = (at: number): boolean => /[\w+/-]/.test(text.charAt(at));
  let { start, end } = span;
  while (isBase64(start - 1) && text[start - 2] !== '\\') {
    if (span.start - --start > BASE64_MARGIN) return null;
  }
  while (isBase64(end)) if (++end - span.end > BASE64_MARGIN) return null;
  while (text[end] === '=') end++;
  return { ...span, start, end };
}

function occurrences(text: string, part: string): Span<'secret'>[] {
  const spans: Span<'secret'>[] = [];
  for (let at = text.indexOf(part); at !== -1; at = text.indexOf(part, at + part.length)) {
    spans.push({ start: at, end: at + part.length, kind: 'secret' });
  }
  return spans;
}
