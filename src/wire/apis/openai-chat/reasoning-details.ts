// OpenRouter's and MiniMax's `reasoning_details`.
import type { JsonObject } from '../../../types/json.ts';
import { defined, type Field, isBlank, objectsOf, withoutNulls } from '../../fields.ts';
import { mergeDelta } from '../../model/merge-delta.ts';

/** Joins a stream's pieces. Agents send them back joined or not, and both mean the same. */
export function joinDetails(pieces: Field): JsonObject[] {
  const details: JsonObject[] = [];
  for (const piece of objectsOf(pieces)) {
    const last = details.at(-1);
    if (last && continues(last, piece))
      details[details.length - 1] = mergeDelta(
        last,
        piece,
        (key) => key === 'text' || key === 'summary',
      );
    else details.push(piece);
  }
  return details;
}

/** Encrypted `data` gets a name of its own, by which the redactor knows to leave it whole. */
export function decodeDetails(given: Field): JsonObject[] {
  return joinDetails(given).map(({ data, ...rest }) =>
    withoutNulls({ ...rest, encrypted_data: data }),
  );
}

export function encodeDetails(stored: Field): JsonObject[] {
  return objectsOf(stored).map(({ encrypted_data: data, ...rest }) => defined({ ...rest, data }));
}

function continues(last: JsonObject, piece: JsonObject): boolean {
  return (
    (piece.type === 'reasoning.text' || piece.type === 'reasoning.summary') &&
    piece.type === last.type &&
    piece.index === last.index &&
    (isBlank(piece.id) || isBlank(last.id) || piece.id === last.id) &&
    isBlank(last.signature)
  );
}
