import { hash } from 'node:crypto';
import type { JsonObject, JsonValue } from '../types/json.ts';

export function isObject(value: JsonValue | undefined): value is JsonObject;
export function isObject(value: unknown): value is Record<string, unknown>;
export function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined when the text is not JSON. */
export function parseJson(text: string): JsonValue | undefined {
  try {
    return JSON.parse(text) as JsonValue;
  } catch {
    return undefined;
  }
}

/** Text as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** A value as JSON would carry it. `structuredClone` would give Jest's sandbox foreign objects. */
export function plainCopy<T>(value: T): T {
  return value === undefined ? value : (JSON.parse(JSON.stringify(value)) as T);
}

/** A copy of a mapping, with the same keys. */
export function mapValues<T, U>(
  fields: Readonly<Record<string, T>>,
  map: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, map(value, key)]));
}

/** A copy, with everything mapped that is neither a list nor a mapping. */
export function mapLeaves(value: JsonValue, map: (leaf: JsonValue) => JsonValue): JsonValue {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, map));
  return isObject(value) ? mapValues(value, (item) => mapLeaves(item, map)) : map(value);
}

/** Compact JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(withSortedKeys(value));
}

function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value) || typeof value.toJSON === 'function') return value;
  // With no prototype, `__proto__` is a key like any other.
  const sorted = Object.create(null) as Record<string, unknown>;
  for (const key of Object.keys(value).sort()) sorted[key] = withSortedKeys(value[key]);
  return sorted;
}

/** 64 bits of SHA-256, in hex: enough to tell content apart, and short enough to read. */
export function hashOf(value: unknown): string {
  return hash('sha256', canonicalJson(value)).slice(0, 16);
}
