import { stripVTControlCharacters } from 'node:util';
import { parseJson } from '../../base/json.ts';
import { parseFencedJson } from '../json/fenced-json.ts';

/** Where a keyword is in the output, roughly, or -1. */
export type Search = (keyword: string) => number;

const NOT_ASCII = /[\u0080-\uFFFF]/;
const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  nbsp: ' ',
  ndash: '–',
  mdash: '—',
  lsquo: '‘',
  rsquo: '’',
  ldquo: '“',
  rdquo: '”',
  hellip: '…',
  euro: '€',
  pound: '£',
};

/** A keyword is found in the output as it is written, or as a reader would see it. */
export function searchIn(output: string): Search {
  const written = foldText(output);
  let views: string[] | undefined;
  return (keyword) => {
    const at = written.indexOf(foldText(keyword));
    if (at !== -1) return at;
    // The first keeps its markup, for a keyword that has some too.
    views ??= [output, withoutMarkup(output)].map(asTyped);
    // A ban on a mark alone, such as the em dash, is about that very mark.
    const wanted = /[\p{L}\p{N}]/u.test(keyword) ? asTyped(keyword) : foldText(keyword);
    return Math.max(...views.map((view) => view.indexOf(wanted)));
  };
}

/** Text without letter case or Unicode form. The trip through upper case joins ß with ss. */
export function foldText(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKC')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replaceAll('i\u0307', 'i')
    .normalize('NFKC');
}

/** The output as a reader would copy it out, in its own letter case. */
export function asRead(output: string): string {
  return onOneLine(withKeyboardMarks(withoutMarkup(output)));
}

function asTyped(text: string): string {
  return onOneLine(foldText(withKeyboardMarks(text)));
}

/** `can’t` and `3–5` as `can't` and `3-5`. */
function withKeyboardMarks(text: string): string {
  return NOT_ASCII.test(text)
    ? text
        .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
        .replace(/[‘’‚‛ʼ´′‹›]/g, "'")
        .replace(/« ?| ?»|[“”„‟″]/g, '"')
        .replace(/[—―]+/g, ' - ')
        .replace(/\p{Dash}/gu, '-')
        // Chinese and Japanese wrap with no space.
        .replace(/(?<=[\u3000-\u9FFF])\r?\n(?=[\u3000-\u9FFF])/g, '')
    : text;
}

/** Space at a keyword's ends is meant, as in "\n- " for a bullet. */
function onOneLine(text: string): string {
  return text.replace(/(?<=\S)\s+(?=\S)/g, ' ');
}

/**
 * Without the marks of Markdown, HTML, JSON and terminals that can stand inside a phrase. A Markdown
 * parser would leave the stars in `**状态：**已发货`, which people read through all the same.
 */
function withoutMarkup(output: string): string {
  const isEscaped = output.includes('\\') && parseFencedJson(output) !== undefined;
  const text = isEscaped
    ? output.replace(/\\(?:u[\da-f]{4}|.)/gi, (escape) => parseJson(`"${escape}"`) as string)
    : output;
  return stripVTControlCharacters(text)
    .replace(/^ {0,3}(?:> ?)+/gm, '')
    .replace(/\[([^[\]]+)\]\([^()]*\)/g, '$1')
    .replace(/<\/?(?:br|p|div|td|th|dt|dd)(?: [^<>]*)?\/?>|\\$/gim, ' ')
    .replace(/<\/?(?:a|b|i|u|em|strong|code|mark|span)(?: [^<>]*)?>|`/gi, '')
    .replace(/\\([!-/:-@[-`{-~])/g, '$1')
    .replace(/\*+|_+/g, (marks, at: number, whole: string) =>
      isEmphasis(marks, `${whole[at - 1] ?? ' '}${whole[at + marks.length] ?? ' '}`) ? '' : marks,
    )
    .replace(/&(?:#(\d{1,5}|x[\da-f]{1,4})|([a-z]{2,6}));/g, entityText);
}

/** `sides` are the characters before and after. Not `2*3`, `2 * 3`, `41**11` or `order_id`. */
function isEmphasis(marks: string, sides: string): boolean {
  if (/^(?:\s\s|\d\d)$/.test(sides)) return false;
  return marks.startsWith('**') || !/^[a-z\d]{2}$/i.test(sides);
}

function entityText(entity: string, code: string | undefined, name = ''): string {
  return code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name] ?? entity);
}
