import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { groupBy } from '../../base/collections.ts';
import { InfrastructureError, InputError, messageOf } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { formatCount, plural } from '../../base/format.ts';
import { pattern } from '../../base/value-schemas.ts';
import { flow } from '../../import/contracts/yaml-text.ts';
import { type Imported, type ImportOptions, importTraces } from '../../import/import-traces.ts';
import { plainText } from '../../report/plain-text.ts';
import { loadSuite } from '../../spec/load-suite.ts';
import type { Pattern, Suite } from '../../types/contract.ts';
import { print } from '../screen.ts';

const MAX_IMPORTED = 5000;

export interface ImportFlags {
  out: string;
  max: string;
  redact?: string[];
  config: string;
}

export async function runImport(files: string[], flags: ImportFlags): Promise<void> {
  const { out, config } = flags;
  const max = Number(flags.max);
  if (!Number.isInteger(max) || max < 1 || max > MAX_IMPORTED) {
    throw new InputError(
      `--max is "${flags.max}"; expected a whole number from 1 to ${formatCount(MAX_IMPORTED)}.`,
    );
  }
  const patterns = (flags.redact ?? []).map(readPattern);
  if (orRefuse(out, () => lstatSync(out, { throwIfNoEntry: false }))) {
    throw new InputError({
      file: out,
      message: 'already exists, and is left alone. Name another file with --out.',
    });
  }

  const suite = await suiteIfAny(config);
  const takenNames = suite?.contracts.map(({ name }) => name) ?? [];
  const distinct = groupBy(files, (file) => resolve(file)).map(([file]) => file);
  const { yaml, contracts, summary } = importOrRefuse(distinct, {
    max,
    redact: patterns,
    env: process.env,
    takenNames,
  });
  if (contracts === 0)
    throw new InputError(
      [...summary, 'No contract could be made, so nothing was written.'].join('\n'),
    );

  orRefuse(out, () => {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(out, yaml, { flag: 'wx' });
  });
  const include = flow([displayPath(resolve(out), dirname(resolve(config)))]);
  const next = `Wrote ${plural(contracts, 'contract')} to ${out}. Read and edit the file, and name it in ${config}:\n  include: ${include}`;
  print(plainText([...summary, next].join('\n')));
}

function readPattern(written: string): Pattern {
  const { data } = pattern.safeParse(written);
  if (data) return data;
  throw new InputError(
    `--redact is "${written}"; expected a regular expression between slashes, such as '/AC-\\d{6}/'.`,
  );
}

function orRefuse<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new InputError(
      { file, message: `cannot be written: ${messageOf(cause)}. Name another file with --out.` },
      { cause },
    );
  }
}

/** There may be no spec yet, or one that waits for these contracts. */
async function suiteIfAny(config: string): Promise<Suite | undefined> {
  try {
    return await loadSuite({ config, cwd: process.cwd() });
  } catch (thrown) {
    if (thrown instanceof InputError) return undefined;
    throw thrown;
  }
}

function importOrRefuse(files: string[], options: ImportOptions): Imported {
  try {
    return importTraces(files, options);
  } catch (thrown) {
    // A pattern of the user's ran out of time, or the temporary folder out of room.
    throw thrown instanceof InfrastructureError
      ? new InputError(thrown.message.replace('cassettes.redact', '--redact'))
      : thrown;
  }
}
