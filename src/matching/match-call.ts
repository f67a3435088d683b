import { isObject } from '../base/json.ts';
import { isOrdinary } from '../base/secret-names.ts';
import { roleOf } from '../redaction/map-texts.ts';
import { numberPlaceholder, placeholderKind } from '../redaction/placeholders.ts';
import { mergeSpans } from '../redaction/spans.ts';
import type { JsonObject } from '../types/json.ts';
import type { Binding } from './match-text.ts';
import type { Leniency } from './policy.ts';
import { type Difference, type Path, structuralDiff } from './structural-diff.ts';
import type { TextPlace, TextRules } from './text-rules.ts';

export interface Comparison {
  /** What keeps the requests from matching. */
  failures: Difference[];
  bindings: Binding[];
  /** Differences that the policy lets pass. Of two calls that match, that with fewer is the better. */
  excused: number;
  /** Of those, the fields that were reworded or replaced, as only `loose` allows. */
  untested: Path[];
}

/** Compares the identities of two calls. */
export type CompareCalls = (recorded: JsonObject, actual: JsonObject) => Comparison;

/** Values that name something, so that it matters which of them are the same. */
const IDENTITIES: Partial<Record<string, string>> = {
  uuid: 'UUID',
  email: 'email address',
  phone: 'phone number',
  secret: 'secret',
};

/** How programs print a variable that is not set. */
export const UNSET = /^(?:undefined|null|None|nil|)$/;

export function createCallComparer(leniency: Leniency, rules: TextRules): CompareCalls {
  // Each call repeats the history, so each pair of texts in it would be read again.
  const matched = new Map<string, { actual: string; place: TextPlace; bindings: Binding[] }>();
  function matchTexts(recorded: string, actual: string, place: TextPlace): Binding[] | null {
    const last = matched.get(recorded);
    if (
      last?.actual === actual &&
      last.place.zone === place.zone &&
      last.place.role === place.role
    ) {
      return last.bindings;
    }
    const bindings = rules.match(recorded, actual, place);
    if (bindings !== null) matched.set(recorded, { actual, place, bindings });
    return bindings;
  }

  return (recorded, actual) => {
    const comparison: Comparison = { failures: [], bindings: [], excused: 0, untested: [] };
    const findMixUp = createMixUpFinder();
    const bind = (bindings: Binding[], path: Path): void => {
      for (const binding of bindings) {
        const mixUp = findMixUp(binding);
        if (mixUp !== null) comparison.failures.push({ path, kind: 'changed', ...mixUp });
        comparison.bindings.push(binding);
      }
    };

    const differences = structuralDiff(recorded, actual, (was, is, path) => {
      const bindings = matchTexts(was, is, { role: 'plain', zone: 'other' });
      if (bindings !== null) bind(bindings, [...path]);
      return bindings !== null;
    });
    rules.prime(differences.flatMap((difference) => textsOf(difference) ?? []));

    for (const difference of differences) {
      const texts = textsOf(difference);
      const place = placeOf(difference.path, texts?.[1] ?? '', recorded);
      const bindings = texts && matchTexts(...texts, place);
      if (bindings) {
        bind(bindings, difference.path);
        if (bindings.length === 0) comparison.excused++;
      } else if (leniency.excuses(difference.path)) {
        comparison.excused++;
        comparison.untested.push(difference.path);
        if (texts)
          comparison.bindings = comparison.bindings.concat(pairValues(texts, place, rules));
      } else comparison.failures.push(difference);
    }
    return comparison;
  };
}

export function placeOf(path: Path, text: string, call: JsonObject): TextPlace {
  const [section, position] = path;
  const key = path.findLast((step) => typeof step === 'string') ?? '';
  const role = roleOf(key, text);
  if (key === 'model' || key === 'role' || key === 'answers') return { role, zone: 'name' };
  if (section === 'api' || section === 'provider') return { role, zone: 'name' };
  const message =
    section === 'messages' && Array.isArray(call.messages) && call.messages[Number(position)];
  const inSystem = section === 'system' || (isObject(message) && message.role === 'system');
  return { role, zone: inSystem ? 'system' : 'other' };
}

/** The two sides as texts, where a placeholder or an ignored value could explain the difference. */
function textsOf({ path, expected, actual }: Difference): [string, string] | null {
  if (typeof expected !== 'string') return null;
  if (typeof actual === 'string') return [expected, actual];
  const number = numberPlaceholder(expected);
  if (number !== undefined && typeof actual === 'number') return [number, String(actual)];
  // A field filled from a variable that this run does not have.
  const isUnset = (actual ?? null) === null && typeof path.at(-1) === 'string';
  return isUnset && placeholderKind(expected) === 'secret' ? [expected, ''] : null;
}

/** In a prompt that was reworded, values of a kind go together in order, if they are as many. */
function pairValues(texts: [string, string], place: TextPlace, rules: TextRules): Binding[] {
  const [recorded = [], actual = []] = texts.map((text) =>
    mergeSpans(rules.findValues(text, place)).map(({ start, end, kind }) => {
      const value = text.slice(start, end);
      return { value, kind, sort: placeholderKind(value) ?? kind };
    }),
  );
  return [...new Set(recorded.map(({ sort }) => sort))].flatMap((sort) => {
    const were = recorded.filter((found) => found.sort === sort);
    const are = actual.filter((found) => found.sort === sort);
    if (were.length !== are.length) return [];
    return were.map(({ value, kind }, at) => ({
      recorded: value,
      actual: are[at]?.value ?? value,
      kind,
    }));
  });
}

/** Within a request, one recorded identity must stand for one actual one, and the reverse. */
function createMixUpFinder(): (binding: Binding) => { expected: string; actual: string } | null {
  const actualOf = new Map<string, string>();
  const recordedOf = new Map<string, string>();
  return ({ recorded, actual, kind }) => {
    const noun = IDENTITIES[placeholderKind(recorded) ?? kind];
    // A placeholder that could not be restored comes back as it is.
    if (noun === undefined || (kind === 'placeholder' && recorded === actual)) return null;
    // A password such as "apple" is hidden in prose too. Its placeholder must then stand for one word
    // throughout, or an edit to that prose would pass. Real keys and unset variables need no such check.
    if (noun === 'secret' && (!isOrdinary(actual) || UNSET.test(actual))) return null;
    const [same, other] = [`the same ${noun} as earlier in the request`, `another ${noun}`];
    if ((actualOf.get(recorded) ?? actual) !== actual) return { expected: same, actual: other };
    if ((recordedOf.get(actual) ?? recorded) !== recorded) return { expected: other, actual: same };
    actualOf.set(recorded, actual);
    // One dummy may stand for all of a run's keys.
    if (noun !== 'secret') recordedOf.set(actual, recorded);
    return null;
  };
}
