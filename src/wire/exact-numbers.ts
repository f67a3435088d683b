// JavaScript turns `100.0` into `100` and rounds a 19-digit id. An agent in another language sees
// the difference in its tool arguments, so such numbers travel through the codecs as marked text.
import { parseJson } from '../base/json.ts';
import type { JsonValue } from '../types/json.ts';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;
const MARKED_NUMBER = /(?<!\\)"\\u0000number:(-?\d[\d.eE+-]*)"/g;

/** Undefined when the text is not JSON. */
export function parseExactly(text: string): JsonValue | undefined {
  const value = parseJson(text);
  if (value === undefined) return undefined;
  const marked = text.replace(STRING_OR_NUMBER, (token, number?: string) =>
    number === undefined || String(Number(number)) === number ? token : `"\\u0000number:${number}"`,
  );
  return marked === text ? value : parseJson(marked);
}

export function stringifyExactly(value: unknown): string {
  return unmarkNumbers(JSON.stringify(value));
}

export function unmarkNumbers(json: string): string {
  return json.replace(MARKED_NUMBER, '$1');
}

export function withPlainNumbers<Value>(value: Value): Value {
  return JSON.parse(stringifyExactly(value)) as Value;
}

/** A whole number that JavaScript would round, such as a 19-digit id. */
export function isLongNumber(text: string): boolean {
  return /^-?[1-9]\d{15,}$/.test(text) && String(Number(text)) !== text;
}

export function markedNumber(digits: string): string {
  return `\0number:${digits}`;
}

export function markLongNumbers(json: string): string {
  return replaceLongNumbers(json, markedNumber);
}

/**
 * For checks and users' code, which know no marks: a long number becomes its digits, as text.
 * Undefined when the text is not JSON.
 */
export function parseKeepingDigits(json: string): JsonValue | undefined {
  const value = parseJson(json);
  const kept = value === undefined ? json : replaceLongNumbers(json, (digits) => digits);
  return kept === json ? value : parseJson(kept);
}

/** A copy in which each marked long number is its digits, as text. */
export function withDigits(value: unknown): JsonValue {
  return parseKeepingDigits(stringifyExactly(value)) ?? null;
}

function replaceLongNumbers(json: string, toText: (digits: string) => string): string {
  if (!/\d{16}/.test(json)) return json;
  return json.replace(STRING_OR_NUMBER, (token) =>
    isLongNumber(token) ? JSON.stringify(toText(token)) : token,
  );
}

/** Text as it is, and any other value as JSON with its long numbers. */
export function asExactText(value: JsonValue): string {
  return typeof value === 'string' ? value : stringifyExactly(value);
}
