import { parseJson } from '../../base/json.ts';
import type { JsonValue } from '../../types/json.ts';

/** The JSON that is all of a text, bare or in a Markdown fence; undefined if it is anything else. */
export function parseFencedJson(text: string): JsonValue | undefined {
  const trimmed = text.trim();
  const [opening, fence] = /^(`{3,}|~{3,}) *(?:json[c5]?)?/i.exec(trimmed) ?? [];
  if (opening === undefined || fence === undefined) return parseJson(trimmed);
  return trimmed.endsWith(fence)
    ? parseJson(trimmed.slice(opening.length, -fence.length))
    : undefined;
}
