import { isObject, parseJson } from '../../../base/json.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import {
  type Field,
  isBlank,
  objectOf,
  objectsOf,
  omit,
  ShapeError,
  textOf,
  withoutBlanks,
} from '../../fields.ts';
import { mergeDelta } from '../../model/merge-delta.ts';

/** Whole parts from a stream's pieces. A signed part is never joined to another: Gemini forbids it. */
export function joinParts(pieces: JsonObject[]): JsonObject[] {
  const parts: JsonObject[] = [];
  let callGoesOn = false;
  for (const piece of pieces) {
    const last = parts.at(-1);
    const { functionCall: call } = piece;
    if (isPlainText(piece) && piece.text === '') continue;
    if (last && callGoesOn && isObject(call) && isBlank(call.name))
      parts[parts.length - 1] = mergeDelta(last, piece, (key) => key === 'partialArgs');
    else if (last && isPlainText(last) && isPlainText(piece) && !last.thought === !piece.thought)
      parts[parts.length - 1] = { ...last, text: textOf(last.text) + textOf(piece.text) };
    else parts.push(piece);
    callGoesOn = isObject(call) && (call.willContinue === true || 'partialArgs' in call);
  }
  return parts.map((part) =>
    isObject(part.functionCall)
      ? { ...part, functionCall: withJoinedArgs(part.functionCall) }
      : part,
  );
}

function isPlainText(part: JsonObject): boolean {
  return typeof part.text === 'string' && isBlank(withoutBlanks(omit(part, 'text', 'thought')));
}

const STEP = /\[(\d+)\]|\['((?:[^'\\]|\\.)*)'\]|\[("(?:[^"\\]|\\.)*")\]|\.([^.[]+)/g;

/** A call whose arguments came as values at JSON paths, with `args` made from them. */
function withJoinedArgs(call: JsonObject): JsonObject {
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
