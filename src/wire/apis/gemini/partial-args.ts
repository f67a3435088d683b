import { parseJson } from '../../../base/json.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import { type Field, objectOf, objectsOf, omit, ShapeError, textOf } from '../../fields.ts';

const STEP = /\[(\d+)\]|\['((?:[^'\\]|\\.)*)'\]|\[("(?:[^"\\]|\\.)*")\]|\.([^.[]+)/g;

/** A call whose arguments came as values at JSON paths, with `args` made from them. */
export function withJoinedArgs(call: JsonObject): JsonObject {
  let args: JsonValue = call.args ?? {};
  for (const piece of objectsOf(call.partialArgs)) {
    args = put(args, stepsOf(textOf(piece.jsonPath)), piece);
  }
  return { ...omit(call, 'partialArgs', 'willContinue'), args };
}

function stepsOf(path: string): (string | number)[] {
  return [...path.matchAll(STEP)].map(([, index, single, double, name]) => {
    if (index !== undefined) return Number(index);
    return name ?? single?.replace(/\\(.)/g, '$1') ?? textOf(parseJson(double ?? ''));
  });
}

function put(before: Field, [step, ...steps]: (string | number)[], piece: JsonObject): JsonValue {
  if (typeof step === 'string') {
    const object = objectOf(before);
    return {
      ...object,
      [step]: put(Object.hasOwn(object, step) ? object[step] : undefined, steps, piece),
    };
  }
  if (typeof step === 'number') {
    const list = Array.isArray(before) ? before : [];
    if (step > list.length) throw new ShapeError('a gap in a list');
    list[step] = put(list[step], steps, piece);
    return list;
  }
  if (typeof piece.stringValue === 'string') return textOf(before) + piece.stringValue;
  return piece.numberValue ?? piece.boolValue ?? ('nullValue' in piece ? null : (before ?? ''));
}
