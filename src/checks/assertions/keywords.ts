import * as z from 'zod';
import { hints, words } from '../../base/value-schemas.ts';
import { type AssertionDefinition, defineAssertion, type Violation } from '../assertion.ts';
import { describeOutput, excerpt, quote } from '../quote.ts';

/** Where a keyword is in the output, or -1. */
type Search = (keyword: string) => number;

const NOT_ASCII = /[\u0080-\uFFFF]/;

const keyword = words('a keyword');
const keywordList = z
  .union([keyword, z.array(keyword).min(1)])
  .register(hints, { expected: 'a keyword or a list of keywords' })
  // A block of text, after `|` or `>`, ends in a line break that nobody means to look for.
  .transform((given) => [given].flat().map((text) => text.replace(/\n$/, '')));

export const mustContainAny = keywordAssertion('at least one', (keywords, output, positionOf) =>
  keywords.some((word) => positionOf(word) !== -1)
    ? null
    : found(keywords.length === 1 ? 'to contain' : 'to contain one of', keywords, output),
);

export const mustContainAll = keywordAssertion('all', (keywords, output, positionOf) => {
  const absent = keywords.filter((word) => positionOf(word) === -1);
  return absent.length === 0 ? null : found('to contain', absent, output);
});

export const mustNotContain = keywordAssertion('none', (keywords, output, positionOf) => {
  const present = keywords.filter((word) => positionOf(word) !== -1);
  const [first] = present;
  return first === undefined ? null : found('not to contain', present, output, positionOf(first));
});

function keywordAssertion(
  howMany: string,
  check: (keywords: string[], output: string, positionOf: Search) => Violation | null,
): AssertionDefinition<{ keywords: string[] }> {
  return defineAssertion({
    schema: keywordList
      .transform((keywords) => ({ keywords }))
      .describe(`The final output holds ${howMany} of these, in any letter case.`),
    spell: ({ keywords }) => (keywords.length === 1 ? list(keywords) : `[${list(keywords)}]`),
    check: ({ keywords }, { output }) => check(keywords, output, searchIn(output)),
    readsLastTurn: true,
  });
}

function list(keywords: readonly string[]): string {
  return excerpt(keywords.map(quote).join(', '));
}

function found(expected: string, keywords: readonly string[], output: string, at = 0): Violation {
  return {
    message: `expected the output ${expected} ${list(keywords)}, but ${describeOutput(output, at)}`,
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

/** Models write `can’t` and `T‑4821`, which look like what users type, and NFKC keeps them apart. */
function asTyped(folded: string): string {
  return folded
    .replace(/[\u2018\u2019\u02BC]/g, "'")
    .replace(/[\u201C\u201D]/g, '"')
    .replace(/[\u2010\u2212]/g, '-')
    .replace(/[\u00AD\u200B\u2060\uFEFF]/g, '');
}

function searchIn(output: string): Search {
  const folded = foldText(output);
  // The keyword is left as it is, so that banning a curly quote does not ban the straight one.
  const typed = NOT_ASCII.test(folded) ? asTyped(folded) : '';
  return (word) => {
    const wanted = foldText(word);
    const at = folded.indexOf(wanted);
    return at === -1 ? typed.indexOf(wanted) : at;
  };
}
