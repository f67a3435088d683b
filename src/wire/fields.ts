import { isObject } from '../base/json.ts';
import type { JsonObject, JsonValue } from '../types/json.ts';
import type { ValueMapper } from './protocol.ts';

export type Field = JsonValue | undefined;
export type JsonFields = Record<string, Field>;

/** A body is not of the shape that its path promised. */
export class ShapeError extends Error {}

export function isAbsent(value: Field): value is null | undefined {
  return value === undefined || value === null;
}

export function isBlank(value: Field): boolean {
  if (isAbsent(value) || value === '') return true;
  return typeof value === 'object' && Object.keys(value).length === 0;
}

export function objectOf(value: Field): JsonObject {
  if (isObject(value)) return value;
  if (isAbsent(value)) return {};
  throw new ShapeError('expected an object');
}

export function objectsOf(value: Field): JsonObject[] {
  if (Array.isArray(value) && value.every((item) => isObject(item))) return value;
  if (isAbsent(value)) return [];
  throw new ShapeError('expected a list of objects');
}

export function textOf(value: Field): string {
  if (typeof value === 'string') return value;
  if (isAbsent(value)) return '';
  throw new ShapeError('expected text');
}

export function fieldsWhere(
  fields: JsonFields,
  keep: (value: JsonValue, key: string) => boolean,
): JsonObject {
  // Every replayed call comes here dozens of times, so no list of entries is made.
  let kept: JsonObject = {};
  for (const key of Object.keys(fields)) {
    const value = fields[key];
    if (value === undefined || !keep(value, key)) continue;
    // Assigning to this key would set the prototype.
    if (key === '__proto__') kept = { ...kept, [key]: value };
    else kept[key] = value;
  }
  return kept;
}

export function defined(fields: JsonFields): JsonObject {
  return fieldsWhere(fields, () => true);
}

/** For a request's settings, where an empty object or list can switch something on. */
export function withoutNulls(fields: JsonFields): JsonObject {
  return fieldsWhere(fields, (value) => value !== null);
}

export function withoutBlanks(fields: JsonFields): JsonObject {
  return fieldsWhere(fields, (value) => !isBlank(value));
}

export function omit(fields: JsonFields, ...keys: string[]): JsonObject {
  return fieldsWhere(fields, (_value, key) => !keys.includes(key));
}

/** Undefined for the usual value, which need not be stored. */
export function unless(usual: JsonValue, value: Field): Field {
  return value === usual ? undefined : value;
}

/** To spread into a part, a message or a reply: nothing, when no field says anything. */
export function extraOf(fields: JsonFields): { extra?: JsonObject } {
  const extra = withoutBlanks(fields);
  return isBlank(extra) ? {} : { extra };
}

/** To spread: the field, when it is text. */
export function optionalText<Key extends string>(
  key: Key,
  value: Field,
): Partial<Record<Key, string>> {
  return (isAbsent(value) ? {} : { [key]: textOf(value) }) as Partial<Record<Key, string>>;
}

/** A copy with the named fields mapped, where they are present. */
export function mapFields<T extends object>(
  owner: T,
  fields: readonly string[],
  map: ValueMapper,
): T {
  const copy = { ...owner } as Record<string, unknown>;
  for (const field of fields) if (field in copy) copy[field] = map(copy[field], field);
  return copy as T;
}

export function fieldAt(value: Field, key: string): Field {
  return isObject(value) ? value[key] : undefined;
}

export function listAt(value: Field, key: string): JsonObject[] {
  const list = fieldAt(value, key);
  return Array.isArray(list) ? list.filter((item) => isObject(item)) : [];
}
