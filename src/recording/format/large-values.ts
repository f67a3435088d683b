import { hash } from 'node:crypto';
import { lookUp } from '../../base/collections.ts';
import { isObject, mapValues } from '../../base/json.ts';
import type { Fields } from './stored-fields.ts';

/** Shorter values stay where they are, to be read there. */
const LARGE = 2048;

/** The fields of a stored exchange that hold what was sent or said. Any text may be large too. */
const PAYLOADS = new Set(['text', 'content', 'value', 'args', 'body']);

/** Rebuilds JSON, but where `swap` gives another value. */
function mapJson(
  value: unknown,
  swap: (value: unknown, key: string) => unknown,
  key = '',
): unknown {
  const swapped = swap(value, key);
  if (swapped !== undefined) return swapped;
  if (Array.isArray(value)) return value.map((item) => mapJson(item, swap));
  return isObject(value) ? mapValues(value, (item, name) => mapJson(item, swap, name)) : value;
}

/**
 * Moves each large value that stands in several places, such as an image that every trial sends,
 * into `values`, and leaves `{ "$value": name }`. A name is a hash, so no user's data can hold one.
 */
export function shareLargeValues(stored: unknown): { stored: unknown; values: Fields | undefined } {
  const nameOf = (value: unknown, key: string): string | undefined => {
    const mayBeLarge = typeof value === 'string' ? value.length >= LARGE : PAYLOADS.has(key);
    const text = mayBeLarge ? (JSON.stringify(value) ?? '') : '';
    return text.length < LARGE ? undefined : hash('sha256', text).slice(0, 16);
  };
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  mapJson(stored, (value, key) => {
    const name = nameOf(value, key);
    if (name === undefined) return undefined;
    if (!seen.has(name)) return void seen.add(name);
    // What it holds was counted the first time.
    return repeated.add(name);
  });
  if (repeated.size === 0) return { stored, values: undefined };

  const values: Fields = {};
  const shared = mapJson(stored, (value, key) => {
    const name = nameOf(value, key);
    if (name === undefined || !repeated.has(name)) return undefined;
    values[name] ??= value;
    return { $value: name };
  });
  return { stored: shared, values };
}

/** The places that name a value share it, so treat it as read-only. */
export function restoreLargeValues(stored: unknown, values: Fields): unknown {
  return mapJson(stored, (value) =>
    isObject(value) && typeof value.$value === 'string' && Object.hasOwn(values, value.$value)
      ? values[value.$value]
      : undefined,
  );
}

/** Makes equal long texts in `value` one text in memory, in place. `known` holds those seen so far. */
export function shareInMemory(value: unknown, known: Map<string, string>): void {
  if (typeof value !== 'object' || value === null) return;
  const fields = value as Fields;
  for (const key of Object.keys(fields)) {
    const item = fields[key];
    if (typeof item !== 'string') shareInMemory(item, known);
    else if (item.length >= LARGE) fields[key] = lookUp(known, item, () => item);
  }
}
