import { InputError } from '../base/errors.ts';
import { MIB } from '../base/files.ts';
import { formatCount } from '../base/format.ts';

/** For the spec, an included file and a file of cases. */
export const MAX_FILE_BYTES = 8 * MIB;
/** For a file with its aliases written out, and for all that `cases` fill in. */
export const MAX_EXPANDED_SIZE = 64 * MIB;
/** What a value adds to that size besides its text. */
export const VALUE_SIZE = 16;
export const MAX_DEPTH = 64;
export const MAX_CONTRACTS = 50_000;
export const MAX_CONCURRENCY = 1000;
/** These three are for one contract. */
export const MAX_TRIALS = 10_000;
export const MAX_ASSERTIONS = 500;
export const MAX_TURNS = 1000;

/** Asked before the rows of a file of cases are built, which is what takes time and memory. */
export function checkRowCount(count: number, file: string): void {
  if (count <= MAX_CONTRACTS) return;
  const message = `its rows are over the limit of ${formatCount(MAX_CONTRACTS)} contracts. Split it among several specs.`;
  throw new InputError({ file, message });
}
