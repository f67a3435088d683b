import { isObject } from '../../base/json.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { type Field, isBlank } from '../fields.ts';

/** Says which fields arrive in pieces. Any other is a running value: the last one counts. */
type Grows = (key: string, piece: string | JsonValue[]) => boolean;

/** Adds a stream's delta to what came before it, whose lists it may extend in place. */
export function mergeDelta(
  before: JsonObject,
  delta: JsonObject,
  grows: Grows = () => false,
): JsonObject {
  const merged = new Map(Object.entries(before));
  for (const [key, piece] of Object.entries(delta)) {
    merged.set(key, mergeField(merged.get(key), piece, key, grows));
  }
  return Object.fromEntries(merged);
}

function mergeField(before: Field, piece: JsonValue, key: string, grows: Grows): JsonValue {
  if (isBlank(piece)) return before ?? piece;
  if (isObject(before) && isObject(piece)) return mergeDelta(before, piece, grows);
  if (typeof before === 'string' && typeof piece === 'string' && grows(key, piece))
    return before + piece;
  if (Array.isArray(before) && Array.isArray(piece) && grows(key, piece)) {
    for (const item of piece) before.push(item);
    return before;
  }
  return piece;
}

/** The values of a map from a stream's `index`, in that order. */
export function inIndexOrder<Value>(byIndex: Map<number, Value>): Value[] {
  return [...byIndex].sort(([a], [b]) => a - b).map(([, value]) => value);
}
