import { InfrastructureError } from '../base/errors.ts';
import { isObject } from '../base/json.ts';
import { type Mismatch, subsetMismatches } from '../base/subset.ts';
import type { JsonValue } from '../types/json.ts';
import { isLongNumber, parseKeepingDigits } from '../wire/exact-numbers.ts';

export interface WantedCall {
  name: string;
  args: JsonValue | undefined;
  result?: JsonValue;
  /** The texts in `args` and `result` that came from CSV cells, which have no type. */
  cells?: string[];
}

/** As spreadsheets show numbers: `1,250`, `12,5`, `$ 30`, `15%`. Plain digits, as in `007`, are a code. */
const FORMATTED_NUMBER = /^(?!\d+$)[-+$€£¥\s]*\d[\d.,'\s]*[%$€£¥]?$/;

const QUOTED_ITEM = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[“„][^“”„]*[”“]|‘[^‘]*’/g;

/** The number, boolean, list or object that a cell spells. Spreadsheets write `TRUE`. */
export function spelledValue(cell: string): JsonValue | undefined {
  if (isLongNumber(cell)) return undefined;
  const json = parseKeepingDigits(/^(true|false)$/i.test(cell) ? cell.toLowerCase() : cell);
  return json === undefined ? quotedItems(cell) : json;
}

/** A list as Python prints one, `['a', "b's"]`, or as a word processor leaves it, `[“a”, “b”]`. */
function quotedItems(cell: string): string[] | undefined {
  if (!/^[[({][\s,]*\0(?:[\s,]*\0)*[\s,]*[\])}]$/.test(cell.replace(QUOTED_ITEM, '\0')))
    return undefined;
  return (cell.match(QUOTED_ITEM) ?? []).map((item) =>
    item.slice(1, -1).replace(/\\(['"\\])/g, '$1'),
  );
}

/** Where a call's arguments differ from the expected ones; null when they cannot be read. */
export function argMismatches({ args, cells }: WantedCall, given: unknown): Mismatch[] | null {
  if (args === undefined) return [];
  // Chat Completions gives arguments as JSON text, and agents pass that on.
  const actualArgs = typeof given === 'string' ? parseKeepingDigits(given) : given;
  if (!isObject(actualArgs)) return null;

  return subsetMismatches(args, actualArgs, (wanted, actual) => matchesCell(wanted, actual, cells));
}

/** Whether a text that differs from a value is a CSV cell that spells it. */
export function matchesCell(expected: JsonValue, actual: unknown, cells?: string[]): boolean {
  if (typeof expected === 'string' && isLongNumber(expected) && Number(expected) === actual) {
    throw new InfrastructureError(
      `${expected} in args cannot be compared with the call's number, whose last digits JavaScript has rounded. Have the agent report it as text.`,
    );
  }
  if (typeof expected !== 'string' || !cells?.includes(expected)) return false;
  const spelled = spelledValue(expected);
  if (spelled === undefined && typeof actual === 'number' && FORMATTED_NUMBER.test(expected)) {
    throw new InfrastructureError(
      `the cell "${expected}" in args cannot be compared with the number ${actual}, since such formats differ by country. Write it with digits and a decimal point alone, such as 1250.5.`,
    );
  }
  return spelled !== undefined && subsetMismatches(spelled, actual).length === 0;
}
