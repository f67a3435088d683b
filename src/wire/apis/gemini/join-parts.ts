import { isObject } from '../../../base/json.ts';
import type { JsonObject } from '../../../types/json.ts';
import { isBlank, omit, textOf, withoutBlanks } from '../../fields.ts';
import { mergeDelta } from '../../model/merge-delta.ts';
import { withJoinedArgs } from './partial-args.ts';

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
