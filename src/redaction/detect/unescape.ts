import { firstTrue } from '../../stats/first-true.ts';

/** A text without its escapes. `source` gives where a stretch of it stood in the original. */
export interface Unescaped {
  text: string;
  source(start: number, end: number): [number, number];
}

const ESCAPE = new RegExp(
  [
    /%[0-7][\da-f]|%[cd][\da-f]%[\da-f]{2}|%e[\da-f](?:%[\da-f]{2}){2}|%f[\da-f](?:%[\da-f]{2}){3}/,
    /&(?:#\d{1,6}|#x[\da-f]{1,5}|quot|apos|amp|lt|gt);/,
    /\\+(?:u[\da-f]{4}|x[\da-f]{2}|[nrt])?/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
const NAMED: Partial<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  quot: '"',
  apos: "'",
  amp: '&',
  lt: '<',
  gt: '>',
};
const MOST_LAYERS = 5;

/**
 * Undoes the escapes of URLs, HTML, JSON, Python and shells, layer by layer. The result is for
 * comparing only: backslashes go, since their number tells the depth of quoting, and `+` is a space.
 */
export function unescape(original: string, layers = MOST_LAYERS): Unescaped {
  const edits: { at: number; length: number; from: number; to: number }[] = [];
  let shrunk = 0;
  const text = original.replace(ESCAPE, (escape, from: number) => {
    const character = decode(escape);
    edits.push({ at: from - shrunk, length: character.length, from, to: from + escape.length });
    shrunk += escape.length - character.length;
    return character;
  });
  const sourceOf = (index: number): [number, number] => {
    const next = firstTrue(edits.length + 1, (n) => (edits[n - 1]?.at ?? Infinity) > index);
    const edit = edits[next - 2];
    if (edit && index < edit.at + edit.length) return [edit.from, edit.to];
    const from = edit ? edit.to + index - edit.at - edit.length : index;
    return [from, from + 1];
  };
  const inner = edits.length > 0 && layers > 1 ? unescape(text, layers - 1) : null;
  return {
    text: inner?.text ?? text.replaceAll('+', ' '),
    source(start, end) {
      const [from, to] = inner?.source(start, end) ?? [start, end];
      return [sourceOf(from)[0], sourceOf(to - 1)[1]];
    },
  };
}

function decode(escape: string): string {
  if (escape.startsWith('%')) return Buffer.from(escape.replaceAll('%', ''), 'hex').toString();
  const name = escape.replace(/^[\\&]+|;$/g, '');
  const [, decimal, hex] = /^#(\d+)$|^#?[ux]([\da-f]+)$/i.exec(name) ?? [];
  if (decimal) return String.fromCodePoint(Number(decimal));
  return hex ? String.fromCodePoint(parseInt(hex, 16)) : (NAMED[name] ?? name);
}
