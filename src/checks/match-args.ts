import { InfrastructureError } from '../base/errors.ts';
import { isObject, parseJson } from '../base/json.ts';
import { type Mismatch, subsetMismatches } from '../base/subset.ts';
import type { JsonValue } from '../types/json.ts';

export interface WantedCall {
  name: string;
  args: JsonValue | undefined;
  /** The texts in `args` that came from CSV cells, which have no type. */
  cells?: string[];
}

/** As spreadsheets show numbers: `1,250`, `12,5`, `$ 30`, `15%`. Plain digits, as in `007`, are a code. */
const FORMATTED_NUMBER = /^(?!\d+$)[-+$€£¥\s]*\d[\d.,'\s]*[%$€£¥]?$/;

/** The number, boolean, list or object that a cell spells. Spreadsheets write `TRUE`. */
export function spelledValue(cell: string): JsonValue | undefined {
  return parseJson(/^(true|false)$/i.test(cell) ? cell.toLowerCase() : cell);
}

/** Where a call's arguments differ from the expected ones; null when they cannot be read. */
export function argMismatches({ args, cells }: WantedCall, given: unknown): Mismatch[] | null {
  if (args === undefined) return [];
  // Chat Completions gives arguments as JSON text, and agents pass that on.
  const actualArgs = typeof given === 'string' ? parseJson(given) : given;
  if (!isObject(actualArgs)) return null;

  return subsetMismatches(args, actualArgs).filter(({ expected, actual }) => {
    if (typeof expected !== 'string' || !cells?.includes(expected)) return true;
    const spelled = spelledValue(expected);
    if (spelled === undefined && typeof actual === 'number' && FORMATTED_NUMBER.test(expected)) {
      throw new InfrastructureError(
        `the cell "${expected}" in args cannot be compared with the number ${actual}, since such formats differ by country. Write it with digits and a decimal point alone, such as 1250.5.`,
      );
    }
    return spelled === undefined || subsetMismatches(spelled, actual).length > 0;
  });
}
