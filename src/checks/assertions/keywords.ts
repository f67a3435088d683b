import * as z from 'zod';
import { hints, words } from '../../base/value-schemas.ts';
import { type AssertionDefinition, defineAssertion, type Violation } from '../assertion.ts';
import { describeOutput, excerpt, quote } from '../quote.ts';
import { doubtAboutBan } from '../text/doubtful-bans.ts';
import { type Search, searchIn } from '../text/find-keyword.ts';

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

export const mustNotContain: AssertionDefinition<{ keywords: string[] }> = {
  ...keywordAssertion('none', (keywords, output, positionOf) => {
    const present = keywords.filter((word) => positionOf(word) !== -1);
    const [first] = present;
    return first === undefined ? null : found('not to contain', present, output, positionOf(first));
  }),
  lint: ({ keywords }) => doubtAboutBan(keywords),
  bansText: true,
};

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
