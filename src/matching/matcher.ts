// Finds the recorded exchange that answers a call. An example, with emails redacted and dates ignored:
//
//   recorded call     "Today is 2026-03-14. Write to [REDACTED_EMAIL_1]."
//   recorded answer   send({ to: "[REDACTED_EMAIL_1]", on: "2026-03-14" })
//   this run's call   "Today is 2026-05-02. Write to bo@example.com."
//
// 1. The policy makes an identity of each call: the JSON that is compared (policy.ts).
// 2. A structural diff of the two finds one difference, at `messages[0].text` (match-call.ts).
// 3. The date and the placeholder are slots, and the text round them is the same, so the calls match.
//    Each slot is now bound to this run's value (text-rules.ts, match-text.ts).
// 4. The answer gets those values: send({ to: "bo@example.com", on: "2026-05-02" }) (run-values.ts).
//
// Had "Write" become "Reply", the call would miss, and explain/ would say where.
import { lookUp } from '../base/collections.ts';
import type { Scanner } from '../redaction/hide-values.ts';
import type { IgnoreRule } from '../types/contract.ts';
import type { Answer, Call, Miss } from '../types/exchange.ts';
import type { JsonObject } from '../types/json.ts';
import { formOf, inFormOf } from '../wire/protocols.ts';
import { describeChanges } from './explain/describe-changes.ts';
import { distanceOf, likelyCandidates, suggestSetting } from './explain/explain-miss.ts';
import { type Comparison, createCallComparer } from './match-call.ts';
import type { MatchPolicy } from './policy.ts';
import { RunValues } from './run-values.ts';
import type { Difference, Path } from './structural-diff.ts';
import { createTextRules } from './text-rules.ts';

export interface Matcher<Side, Recorded> {
  /** Uses up the match. Its answer holds this run's values. The miss is null if nothing is recorded. */
  take(
    asked: Side,
    mayAnswer?: (recorded: Recorded) => boolean,
  ):
    | { kind: 'hit'; index: number; recorded: Recorded; answer: Answer; untested: Path[] }
    | { kind: 'miss'; miss: Miss | null };
  values: RunValues;
}

export function openMatcher<
  Side extends { call: Call },
  Recorded extends Side & { answer: Answer },
>(
  recording: readonly Recorded[],
  policy: MatchPolicy<Side>,
  scanner: Scanner,
): Matcher<Side, Recorded> {
  const unused = recording.map((recorded, index) => ({ recorded, index, ...measure(recorded) }));
  type Candidate = (typeof unused)[number];
  type Measured = ReturnType<typeof measure>;
  const rulesFor = (ignore: IgnoreRule[]) =>
    createTextRules({ ...policy, ignore }, scanner, handedOut);
  const handedOut = new Map<string, Set<string>>();
  const rules = rulesFor(policy.ignore);
  const values = new RunValues(rules, handedOut);
  const compare = createCallComparer(policy, rules);

  /** An identity is made only when it is needed, since each holds the whole history. */
  function measure(side: Side) {
    let made: JsonObject | undefined;
    const identity = (): JsonObject => (made ??= policy.identity(side));
    const size = (): number => policy.size?.(side.call) ?? countMessages(identity());
    return { identity, size };
  }

  /** Of several that match, the one whose values fit best; of equals, the first. */
  function bestMatch(
    actualFor: (candidate: Candidate) => Measured,
    candidates: readonly Candidate[],
  ) {
    let best: (Comparison & { of: Candidate }) | undefined;
    let least = Infinity;
    for (const candidate of candidates) {
      if (candidate.size() !== actualFor(candidate).size()) continue;
      const comparison = compare(candidate.identity(), actualFor(candidate).identity());
      if (comparison.failures.length > 0) continue;
      const cost = comparison.excused + values.mismatchCost(comparison.bindings);
      if (cost < least) [best, least] = [{ ...comparison, of: candidate }, cost];
      if (cost === 0) break;
    }
    return best;
  }

  function explain(actualFor: (candidate?: Candidate) => Measured, size: number): Miss {
    const context = { rules, scanner, known: values.hidden() };
    const [nearest] = likelyCandidates(unused, size)
      .map((candidate) => {
        const [recorded, actual] = [candidate.identity(), actualFor(candidate).identity()];
        const { failures } = compare(recorded, actual);
        return { ...candidate, recorded, actual, failures, distance: distanceOf(failures) };
      })
      .sort((a, b) => a.distance - b.distance);
    if (nearest === undefined) {
      const actual = actualFor().identity();
      const changes = describeChanges([furtherCall(actual)], { ...context, recorded: {}, actual });
      return { turn: recording.length, changes, hint: null };
    }
    const { index, recorded, actual, failures } = nearest;
    const matchesWith = (more: IgnoreRule[]): boolean =>
      createCallComparer(policy, rulesFor([...policy.ignore, ...more]))(recorded, actual).failures
        .length === 0;
    const onlyTexts = failures.every(({ kind }) => kind !== 'type-changed');
    return {
      turn: index,
      changes: describeChanges(failures, { ...context, recorded, actual }),
      hint: onlyTexts ? suggestSetting(matchesWith) : null,
    };
  }

  return {
    values,
    take(asked, mayAnswer) {
      if (recording.length === 0) return { kind: 'miss', miss: null };
      const { call } = asked;
      const whole = measure(asked);
      const forms = new Map<string, Measured>();
      const actualFor = (candidate?: Candidate): Measured => {
        if (!candidate) return whole;
        return lookUp(forms, formOf(candidate.recorded.call), () => {
          const older = inFormOf(candidate.recorded.call, call);
          return older === call ? whole : measure({ ...asked, call: older });
        });
      };

      const match = bestMatch(
        actualFor,
        mayAnswer ? unused.filter(({ recorded }) => mayAnswer(recorded)) : unused,
      );
      if (match === undefined) {
        // Explaining costs more than matching, and most misses are never shown.
        let miss: Miss | undefined;
        return {
          kind: 'miss',
          get miss() {
            return (miss ??= explain(actualFor, whole.size()));
          },
        };
      }
      const { recorded, index } = match.of;
      unused.splice(unused.indexOf(match.of), 1);
      values.learn(match.bindings);
      const answer = values.restoreAnswer(recorded.answer, call);
      return { kind: 'hit', index, recorded, answer, untested: match.untested };
    },
  };
}

function countMessages({ messages }: JsonObject): number {
  return Array.isArray(messages) ? messages.length : -1;
}

/** Stands for a request that came after the last recorded one. */
function furtherCall({ messages, path }: JsonObject): Difference {
  const actual = Array.isArray(messages) ? messages.at(-1) : path;
  return { path: ['request'], kind: 'added', expected: undefined, actual };
}
