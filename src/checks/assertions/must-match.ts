import { withRegExpTimeLimit } from '../../base/timed-regexp.ts';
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
    matches(pattern, output)
      ? null
      : {
          message: `expected the output to match ${written(pattern)}, but ${describeOutput(output)}`,
        },
  lint: (rule) =>
    matchesAnything(rule.pattern) &&
    'this pattern matches any output, even an empty one, so it could never fail. Look for a stray ?, * or | in it.',
  readsLastTurn: true,
});

const written = ({ source, flags }: Pattern): string => `/${source}/${flags}`;

function matches(pattern: Pattern, text: string): boolean {
  const regExp = new RegExp(pattern.source, pattern.flags);
  return withRegExpTimeLimit(`must_match: ${written(pattern)}`, () => regExp.test(text));
}

/** With no anchor or look-round to pin it, a pattern that matches the empty text matches any. */
function matchesAnything({ source, flags }: Pattern): boolean {
  if (!/[*?|]|\{0|\(\)/.test(source) || /[$^]|\\[bB]|\(\?<?[=!]/.test(source)) return false;
  try {
    return matches({ source, flags }, '');
  } catch {
    // A pattern this slow is reported when it first meets an output.
    return false;
  }
}
