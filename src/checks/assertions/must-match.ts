import { searchInTime } from '../../base/timed-regexp.ts';
import { pattern } from '../../base/value-schemas.ts';
import type { Pattern } from '../../types/contract.ts';
import { defineAssertion } from '../assertion.ts';
import { describeOutput } from '../quote.ts';

export const mustMatch = defineAssertion({
  schema: pattern
    .transform((given) => ({ pattern: given }))
    .describe('The final output matches this /regular expression/flags.'),
  spell: (rule) => written(rule.pattern),
  check: ({ pattern }, { output }) =>
    search('must_match', pattern, output) !== -1
      ? null
      : {
          message: `expected the output to match ${written(pattern)}, but ${describeOutput(output)}`,
        },
  lint: (rule) =>
    matchesAnything(rule.pattern) &&
    'this pattern matches any output, even an empty one, so it could never fail. Look for a stray ?, * or | in it.',
  readsLastTurn: true,
});

export const mustNotMatch = defineAssertion({
  schema: pattern
    .transform((given) => ({ pattern: given }))
    .describe('The final output does not match this /regular expression/flags.'),
  spell: (rule) => written(rule.pattern),
  check({ pattern }, { output }) {
    const at = search('must_not_match', pattern, output);
    if (at === -1) return null;
    return {
      message: `expected the output not to match ${written(pattern)}, but ${describeOutput(output, at)}`,
    };
  },
  lint: (rule) => doubtAbout(rule.pattern),
  bansText: true,
  readsLastTurn: true,
});

function doubtAbout(ban: Pattern): string | false {
  if (matchesAnything(ban)) {
    return 'this pattern matches any output, so it could never pass. Look for a stray ?, * or | in it.';
  }
  if (ban.source.includes('\b')) {
    return 'between double quotes, YAML reads \\b as a backspace, so this pattern may never match. Use single quotes.';
  }
  if (/(?<!\\)\\\\[bdsw](?![a-z]{2})/.test(ban.source)) {
    return 'this pattern looks for a backslash, so it may never match. Outside double quotes, write \\d and the like with one.';
  }
  return (
    /(?<!\\)\\[AZz]|\[\[:\w+:\]/.test(ban.source) &&
    'JavaScript has no \\A, \\Z or [[:class:]], so this pattern may never match. Use ^, $ or a class such as \\d.'
  );
}

const written = ({ source, flags }: Pattern): string => `/${source}/${flags}`;

function search(kind: string, pattern: Pattern, text: string): number {
  const regExp = new RegExp(pattern.source, pattern.flags);
  return searchInTime(`${kind}: ${written(pattern)}`, regExp, text);
}

/** With no anchor or look-round to pin it, a pattern that matches the empty text matches any. */
function matchesAnything({ source, flags }: Pattern): boolean {
  if (!/[*?|]|\{0|\(\)/.test(source) || /[$^]|\\[bB]|\(\?<?[=!]/.test(source)) return false;
  try {
    return search('a pattern', { source, flags }, '') === 0;
  } catch {
    // A pattern this slow is reported when it first meets an output.
    return false;
  }
}
