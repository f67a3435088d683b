// OpenAI's stream helper does not join reasoning: it keeps the last piece, and agents send that back.
// So a replay ends its reasoning with the same piece. Its texts are stored as lengths, since the
// redactor would not know half a key.
import { canonicalJson, mapValues } from '../../../base/json.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import { type Field, isBlank, objectsOf, omit, withoutNulls } from '../../fields.ts';
import { joinDetails } from './reasoning-details.ts';

const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_details'];

/** For each field of reasoning whose last piece is not all of it, that piece's outline. */
export function outlineLastPieces(deltas: JsonObject[], message: JsonObject): JsonObject {
  const outlines: JsonObject = {};
  for (const field of REASONING_FIELDS) {
    const given = deltas.findLast((delta) => field in delta)?.[field];
    const piece =
      Array.isArray(given) && field === 'reasoning_details' ? joinDetails(given) : given;
    if (piece === undefined || canonicalJson(piece) === canonicalJson(message[field])) continue;
    if (piece === null || typeof message[field] === 'string') outlines[field] = lengthOf(piece);
    else if (field === 'reasoning_details' && Array.isArray(piece))
      outlines[field] = objectsOf(piece).map((detail) => mapValues(detail, lengthOf));
  }
  return outlines;
}

/** One delta as two, where the second holds the last pieces. */
export function splitLastPieces(delta: JsonObject, outlines: JsonObject): JsonObject[] {
  if (isBlank(outlines)) return [delta];
  const first = { ...delta };
  const last: JsonObject = {};
  for (const [field, outline] of Object.entries(outlines)) {
    [first[field], last[field]] = Array.isArray(outline)
      ? cutDetails(objectsOf(delta[field]), objectsOf(outline))
      : cut(delta[field], outline);
  }
  return [first, last];
}

function cut(whole: Field, outline: JsonValue): [start: JsonValue, end: JsonValue] {
  if (typeof whole !== 'string' || typeof outline !== 'number') return [whole ?? null, outline];
  const at = Math.max(0, whole.length - outline);
  return [whole.slice(0, at), whole.slice(at)];
}

function cutDetails(details: JsonObject[], outlines: JsonObject[]): [JsonObject[], JsonObject[]] {
  const at = Math.max(0, details.length - outlines.length);
  const end = outlines.map((outline, index) =>
    mapValues(outline, (size, key) => cut(details[at + index]?.[key], size)[1]),
  );
  const start = details.slice(0, at);
  // The piece may have begun in the middle of a detail, whose signature always comes last.
  const shared = details[at];
  if (shared && canonicalJson(shared) !== canonicalJson(withoutNulls(end[0] ?? {}))) {
    start.push(
      mapValues(omit(shared, 'signature'), (value, key) =>
        key === 'text' || key === 'summary' ? cut(value, outlines[0]?.[key] ?? 0)[0] : value,
      ),
    );
  }
  return [start, end];
}

function lengthOf(value: JsonValue): JsonValue {
  return typeof value === 'string' ? value.length : value;
}
