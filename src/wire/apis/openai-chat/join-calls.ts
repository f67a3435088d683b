import { parseJson } from '../../../base/json.ts';
import type { JsonObject } from '../../../types/json.ts';
import { type Field, isAbsent, isBlank, objectOf } from '../../fields.ts';
import { mergeDelta } from '../../model/merge-delta.ts';

interface Slot {
  call: JsonObject;
}

/**
 * Whole tool calls from a stream's pieces. Compatible providers leave `index` out, or give every
 * call the same one, so ids and names also tell where a new call begins.
 */
export function joinCalls(pieces: JsonObject[]): JsonObject[] {
  const slots: Slot[] = [];
  const byIndex = new Map<Field, Slot>();
  const byId = new Map<string, Slot>();
  for (const { index, ...piece } of pieces) {
    const idKey = JSON.stringify([index, piece.id]);
    let slot = byId.get(idKey) ?? (isAbsent(index) ? slots.at(-1) : byIndex.get(index));
    if (!slot || beginsAnother(slot.call, piece)) {
      slot = { call: {} };
      slots.push(slot);
    }
    slot.call = mergeDelta(slot.call, piece, (key) => key === 'arguments' || key === 'input');
    byIndex.set(index, slot);
    if (!isBlank(piece.id)) byId.set(idKey, slot);
  }
  return slots.map(({ call }) => {
    if (call.type === 'custom') return call;
    const inner = objectOf(call.function);
    return { ...call, function: { ...inner, arguments: inner.arguments ?? '' } };
  });
}

function beginsAnother(call: JsonObject, piece: JsonObject): boolean {
  const before = objectOf(call.function ?? call.custom);
  const next = objectOf(piece.function ?? piece.custom);
  if (isBlank(next.name) || isBlank(before.name)) return false;
  if (!isBlank(piece.id) && !isBlank(call.id)) return piece.id !== call.id;
  if (next.name !== before.name) return true;
  const whole = typeof before.arguments === 'string' && parseJson(before.arguments) !== undefined;
  return whole && !isBlank(next.arguments);
}
