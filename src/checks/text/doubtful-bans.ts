// A required keyword that is written wrongly fails at once. A banned one passes for ever.
import { quote } from '../quote.ts';

const SLASHED = /^\/(?:[^/\\]|\\.)+\/[gimsuv]*$/;
const REGEXP_SYNTAX = /[\p{L})]\|[\p{L}(]|\\[bdsw](?![a-z]{2})|\w\.[*+]|\(\?[i:]|\[(?:a-z|0-9)/u;
const WILDCARD = /^\*?([\p{L}\d][^*]*\p{L})\*$/u;
const SEPARATOR = /(?<!\d)[,，](?!\d{3})|[,，](?!\d)|[;；、]| \| /;
const QUOTES = /^['"‘’“”„«]|['"‘’“”»]$/g;

/** A warning for a ban whose keyword is most likely a pattern, a list or a variable. */
export function doubtAboutBan(keywords: readonly string[]): string | false {
  for (const keyword of keywords) {
    const advice = adviceFor(keyword.trim(), keywords.length === 1);
    if (advice) {
      return `must_not_contain looks for ${quote(keyword)} as one piece of text, so it may never fail. ${advice}`;
    }
  }
  return false;
}

function adviceFor(keyword: string, isAlone: boolean): string | undefined {
  if (SLASHED.test(keyword)) return `For a pattern, write must_not_match: ${keyword}`;
  const items = itemsIn(keyword, isAlone).map((item) => item.trim().replace(QUOTES, ''));
  if (items.length > 0) return `For a list, write ${quote(items.filter(Boolean))}`;
  if (REGEXP_SYNTAX.test(keyword)) {
    return `For a pattern, write must_not_match: /${keyword.replace('(?i)', '')}/i`;
  }
  const [, stem] = WILDCARD.exec(keyword) ?? /^[‘“„«](.+)[’”“»]$/.exec(keyword) ?? [];
  if (stem !== undefined) return `For the words alone, write ${quote(stem)}`;
  if (/^\$\{\w+\}$/.test(keyword)) return 'Variables are not expanded here: use a custom check.';
  return undefined;
}

/** None when the keyword reads as one phrase, as "Sorry, I cannot" does. */
function itemsIn(keyword: string, isAlone: boolean): string[] {
  if (keyword.includes('\n')) return keyword.split('\n').map((line) => line.replace(/^ *- /, ''));
  const [, inner] = /^\[(.+)\]$/.exec(keyword) ?? [];
  const parts = (inner ?? keyword).split(SEPARATOR).filter((part) => part.trim() !== '');
  if (inner !== undefined) return parts.length > 1 || /^['"‘“]/.test(inner) ? parts : [];
  // Whoever wrote a list knows how to, unless the keyboard gave a full-width comma.
  if (parts.length < 2 || !(isAlone || /[a-z][，；、]/i.test(keyword))) return [];
  const mostWords = parts.length > 2 ? 3 : 1;
  return parts.every((part) => part.trim().split(' ').length <= mostWords) ? parts : [];
}
