import { withRegExpTimeLimit } from '../../base/timed-regexp.ts';
import type { Pattern } from '../../types/contract.ts';
import { patternSpans, type Span } from '../spans.ts';

export interface PatternFinder<Kind> {
  /** Searches many texts under one time limit, since setting a limit costs more than a search. */
  prime(texts: readonly string[]): void;
  find(text: string): Span<Kind>[];
}

/** Finds a user's pattern, and remembers the result for each text. `setting` names it in errors. */
export function createPatternFinder<Kind>(
  { source, flags }: Pattern,
  kind: Kind,
  setting: string,
): PatternFinder<Kind> {
  const pattern = new RegExp(source, `${flags.replace(/[gy]/g, '')}g`);
  const found = new Map<string, Span<Kind>[]>();
  const prime = (texts: readonly string[]): void => {
    const unseen = texts.filter((text) => !found.has(text));
    if (unseen.length === 0) return;
    withRegExpTimeLimit(`the pattern /${source}/${flags} in ${setting}`, () => {
      for (const text of unseen) found.set(text, patternSpans(text, pattern, kind));
    });
  };
  return {
    prime,
    find(text) {
      prime([text]);
      return found.get(text) ?? [];
    },
  };
}
