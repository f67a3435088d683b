import type { JsonObject, JsonValue } from '../types/json.ts';
import { messageOf } from './errors.ts';
import { isObject } from './json.ts';
import { nearestName } from './nearest-name.ts';
import { searchInTime } from './timed-regexp.ts';

export const WRITTEN_PATTERN = /^\/([\s\S]+)\/([gimsuv]*)\s*$/;

const OPERATORS = ['$min', '$max', '$match', '$oneOf'];
const DECIMAL = /^-?\d+(\.\d+)?$/;

type Condition = JsonObject & { [Key in '$min' | '$max' | '$match' | '$oneOf']?: JsonValue };

/** Whether a mapping stands in place of a value, as `{$min: 1, $max: 50}` does. */
export function isCondition(value: JsonValue | undefined): value is Condition {
  return isObject(value) && hasOperator(value) && problemOf(value) === undefined;
}

function hasOperator(mapping: JsonObject): boolean {
  return Object.entries(mapping).some(isOperator);
}

/** MongoDB's `$match: {…}`, `$max: [...]` and `$min: $price` are arguments like any other. */
function isOperator([key, operand]: [string, JsonValue]): boolean {
  if (!OPERATORS.includes(key) || isObject(operand)) return false;
  if (key === '$oneOf' || key === '$match') return true;
  return !Array.isArray(operand) && !(typeof operand === 'string' && /^\$\D/.test(operand));
}

/** `matches` compares a choice of `$oneOf` with the value. */
export function meets(
  { $min, $max, $match, $oneOf }: JsonObject,
  actual: unknown,
  matches: (choice: JsonValue) => boolean,
): boolean {
  return (
    ($min === undefined || numberIn(actual) >= numberIn($min)) &&
    ($max === undefined || numberIn(actual) <= numberIn($max)) &&
    ($match === undefined || fitsPattern($match, actual)) &&
    ($oneOf === undefined || (Array.isArray($oneOf) && $oneOf.some(matches)))
  );
}

/** Amounts often travel as text, and a ban on `{$min: 100}` must not let `"500.00"` through. */
function numberIn(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && DECIMAL.test(value) ? Number(value) : Number.NaN;
}

function fitsPattern(written: JsonValue, actual: unknown): boolean {
  if (typeof actual !== 'string' && typeof actual !== 'number') return false;
  const regExp = regExpOf(written);
  return regExp !== null && searchInTime(`$match: ${regExp}`, regExp, `${actual}`) !== -1;
}

function regExpOf(written: JsonValue): RegExp | null {
  const [, source, flags] = (typeof written === 'string' && WRITTEN_PATTERN.exec(written)) || [];
  return source === undefined ? null : new RegExp(source, flags);
}

/** A zod refinement: says what is wrong with each condition in an expected value. */
export function checkConditions(
  expected: unknown,
  context: { addIssue(issue: { code: 'custom'; message: string; path: string[] }): void },
): void {
  for (const { message, path } of wrongConditions(expected as JsonValue)) {
    context.addIssue({ code: 'custom', message, path });
  }
}

function wrongConditions(expected: JsonValue | undefined) {
  return mappingsIn(expected, []).flatMap(([mapping, path]) => {
    const message = hasOperator(mapping) && problemOf(mapping);
    return message ? { mapping, path, message } : [];
  });
}

function problemOf(condition: JsonObject): string | undefined {
  const { $min, $max, $match, $oneOf } = condition;
  const other = Object.entries(condition).find((entry) => !isOperator(entry));
  if (other) {
    return `"${other[0]}" cannot stand beside an operator, which takes the place of a whole value. The operators are ${OPERATORS.join(', ')}`;
  }
  if ([$min, $max].some((bound) => bound !== undefined && Number.isNaN(numberIn(bound)))) {
    return '$min and $max each take a number, such as {$max: 50}';
  }
  if (numberIn($min) > numberIn($max))
    return '$min is above $max, so no value could fit. Swap them';
  if ($oneOf !== undefined && !(Array.isArray($oneOf) && $oneOf.length > 0)) {
    return '$oneOf takes a list of one or more values, such as [card, cash]';
  }
  try {
    if ($match === undefined || regExpOf($match)) return undefined;
    return "$match takes a regular expression between slashes, such as '/^R-\\d+$/'";
  } catch (cause) {
    return `${messageOf(cause)}. Use JavaScript's syntax, with flags after the last slash`;
  }
}

/** A warning for `$oneof` or `{$max: ten}`. It is no error, since a tool may take any arguments. */
export function misspeltOperator(expected: JsonValue | undefined): string | false {
  const [wrong] = wrongConditions(expected);
  if (wrong)
    return `${JSON.stringify(wrong.mapping)} is compared as it is written: ${wrong.message}.`;
  for (const key of mappingsIn(expected, []).flatMap(([mapping]) => Object.keys(mapping))) {
    if (!key.startsWith('$') || key === '$in' || OPERATORS.includes(key)) continue;
    const meant = OPERATORS.find((name) => key.startsWith(name)) ?? nearestName(key, OPERATORS);
    if (meant) return `"${key}" is no operator, and is compared as a key. Did you mean "${meant}"?`;
  }
  return false;
}

function mappingsIn(value: JsonValue | undefined, path: string[]): [JsonObject, string[]][] {
  if (typeof value !== 'object' || value === null) return [];
  const inner = Object.entries(value).flatMap(([key, item]) => mappingsIn(item, [...path, key]));
  return isObject(value) ? [[value, path], ...inner] : inner;
}
