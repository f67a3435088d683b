import { isObject } from '../base/json.ts';
import { isCondition } from '../base/operators.ts';
import { type Mismatch, subsetMismatches } from '../base/subset.ts';
import type { JsonValue } from '../types/json.ts';
import { parseKeepingDigits } from '../wire/exact-numbers.ts';
import { matchesCell } from './match-args.ts';

const MAX_WRAPPINGS = 6;
const PYTHON_TOKEN = /'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b/g;

/** Where a tool's result differs from the expected one, in the reading that comes nearest. */
export function resultMismatches(
  expected: JsonValue,
  result: unknown,
  cells: string[] | undefined,
): Mismatch[] {
  const alsoMatches = (wanted: JsonValue, actual: unknown): boolean => {
    if (matchesCell(wanted, actual, cells)) return true;
    const held = typeof actual === 'string' && /^\s*[[{]/.test(actual) && valueIn(actual);
    return Boolean(held) && subsetMismatches(wanted, held, alsoMatches).length === 0;
  };
  // The trace has already parsed a result that was JSON text.
  const wantsText = typeof expected === 'string' || (isCondition(expected) && expected.$match);
  const readings = readingsOf(result).flatMap((value) =>
    wantsText && typeof value === 'object' && value ? [JSON.stringify(value), value] : [value],
  );
  const [nearest = []] = readings
    .map((value) => subsetMismatches(expected, value, alsoMatches))
    .reverse()
    .sort((a, b) => a.length - b.length);
  return nearest;
}

/** A result as it came, and then without each layer that an SDK has put round it. */
export function readingsOf(result: unknown): unknown[] {
  const readings: unknown[] = [];
  for (let value = result; value !== undefined; value = unwrap(value)) {
    if (readings.push(value) > MAX_WRAPPINGS) break;
  }
  return readings;
}

function unwrap(value: unknown): unknown {
  if (typeof value === 'string') return valueIn(value);
  if (Array.isArray(value)) return value.length === 1 ? textOfBlock(value[0]) : undefined;
  if (!isObject(value)) return undefined;
  // MCP's result.
  if (Array.isArray(value.content)) return value.structuredContent ?? unwrap(value.content);
  // Gemini takes only an object.
  const isLone = Object.keys(value).length === 1;
  return isLone ? (value.output ?? value.result) : textOfBlock(value);
}

function textOfBlock(block: unknown): unknown {
  return isObject(block) && block.type === 'text' ? block.text : undefined;
}

/** JSON, or what Python's `str` makes of the same: its Agents SDK sends a dict that way. */
function valueIn(text: string): JsonValue | undefined {
  const json = parseKeepingDigits(text);
  if (json !== undefined || !/^(?:[[{]|(?:True|False|None)$)/.test(text)) return json;
  return parseKeepingDigits(
    text.replace(PYTHON_TOKEN, (token, quoted?: string) => {
      if (quoted !== undefined) return `"${quoted.replace(/\\.|"/g, forDoubleQuotes)}"`;
      return token.startsWith('"') ? token : token.replace('None', 'null').toLowerCase();
    }),
  );
}

function forDoubleQuotes(piece: string): string {
  return piece === '"' ? '\\"' : piece.replace("\\'", "'");
}
