import type { IgnoreRule } from '../../types/contract.ts';
import type { Difference } from '../structural-diff.ts';
import { sharedEnds } from './word-diff.ts';

const FIRST_UNUSED = 4;
const MOST_CANDIDATES = 200;

/**
 * The unused exchanges worth a full comparison: the next few, and those with about as many messages.
 * Comparing with all would make a long conversation that has gone live cubic.
 */
export function likelyCandidates<T extends { size(): number }>(
  unused: readonly T[],
  size: number,
): T[] {
  return unused
    .filter((each, at) => at < FIRST_UNUSED || Math.abs(each.size() - size) <= 1)
    .slice(0, MOST_CANDIDATES);
}

/** How far apart two requests are: a point for each difference, and up to one more for its size. */
export function distanceOf(failures: readonly Difference[]): number {
  let distance = 0;
  for (const { path, expected, actual } of failures) {
    if (typeof expected === 'string' && typeof actual === 'string') {
      const [head, tail] = sharedEnds(expected, actual);
      distance += 2 - (head + tail) / Math.max(expected.length, actual.length, 1);
    } else distance += path.length <= 2 ? 4 : 2;
  }
  return distance;
}

const SUGGESTIONS = [['uuids'], ['dates'], ['dates', 'uuids']] as const;
const NOUNS = { dates: 'dates or times', uuids: 'UUIDs' };

/** Names the narrowest `ignore` under which the request would have matched. */
export function suggestSetting(matchesWith: (rules: IgnoreRule[]) => boolean): string | null {
  for (const patterns of SUGGESTIONS) {
    // A fresh UUID has no meaning anywhere; a date outside the system prompt often has.
    for (const datesInSystem of patterns[0] === 'dates' ? [true, false] : [false]) {
      const rules = patterns.map((pattern) => ({
        pattern,
        systemOnly: datesInSystem && pattern === 'dates',
      })) satisfies IgnoreRule[];
      if (!matchesWith(rules)) continue;
      const entries = rules.map(({ pattern, systemOnly }) =>
        systemOnly ? `{ pattern: ${pattern}, in: system }` : pattern,
      );
      const nouns = patterns.map((pattern) => NOUNS[pattern]).join(' and ');
      return `Only ${nouns} differ. If they change on every run, add to the spec: cassettes: { ignore: [${entries.join(', ')}] }`;
    }
  }
  return null;
}
