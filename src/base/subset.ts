import type { JsonValue } from '../types/json.ts';
import { isObject } from './json.ts';
import { isCondition, meets } from './operators.ts';

export interface Mismatch {
  /** Such as `flights[0].date`; empty for the value itself. */
  path: string;
  expected: JsonValue;
  /** Undefined where the field is absent. */
  actual: unknown;
}

/**
 * Where `actual` fails to hold `expected`. Objects may have more keys, at any depth. Lists must
 * have the same length and order, since `[a]` matching `[a, b]` would hide an extra item. A
 * condition such as `{$max: 50}` may stand for any value. `alsoMatches` has the last word on two
 * values that differ.
 */
export function subsetMismatches(
  expected: JsonValue,
  actual: unknown,
  alsoMatches?: (expected: JsonValue, actual: unknown) => boolean,
  path = '',
): Mismatch[] {
  const within = (part: JsonValue, given: unknown, at: string): Mismatch[] =>
    subsetMismatches(part, given, alsoMatches, at);
  // A tool may take the very keys that the operators have.
  if (isCondition(expected) && !isCondition(actual as JsonValue)) {
    const isChoice = (choice: JsonValue): boolean => within(choice, actual, path).length === 0;
    if (meets(expected, actual, isChoice)) return [];
  } else if (isObject(expected) && isObject(actual)) {
    return Object.entries<JsonValue>(expected).flatMap(([key, value]) =>
      within(
        value,
        Object.hasOwn(actual, key) ? actual[key] : undefined,
        path === '' ? key : `${path}.${key}`,
      ),
    );
  } else if (
    Array.isArray(expected) &&
    Array.isArray(actual) &&
    expected.length === actual.length
  ) {
    return expected.flatMap((item, at) => within(item, actual[at], `${path}[${at}]`));
  }
  return expected === actual || alsoMatches?.(expected, actual) ? [] : [{ path, expected, actual }];
}
