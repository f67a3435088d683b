import { InputError, messageOf } from './errors.ts';
import { displayPath, MIB, readText } from './files.ts';
import { isObject } from './json.ts';

export const MAX_STORED_BYTES = 256 * MIB;

export const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

/** A stored file that a merge has left unfinished. */
export class ConflictError extends InputError {}

export interface StoredFormat<T> {
  /** Such as `cassette`. */
  noun: string;
  /** The newest `schemaVersion` that this release reads. */
  version: number;
  /** What to do about a damaged file, as a sentence. */
  remedy: string;
  /** Throws an error that says which field is wrong. */
  parse: (data: Record<string, unknown>) => T;
}

/** Opens a versioned JSON file that we wrote; null when there is none. */
export function readStoredFile<T>(path: string, format: StoredFormat<T>): T | null {
  const text = readText(path, MAX_STORED_BYTES);
  if (text === null) return null;
  try {
    return parseStoredFile(text, path, format);
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    // Only now, since working out the shorter path costs as much as parsing a small file.
    const problems = thrown.problems.map((problem) => ({ ...problem, file: displayPath(path) }));
    const Kind = thrown instanceof ConflictError ? ConflictError : InputError;
    throw new Kind(problems, { cause: thrown.cause });
  }
}

export function parseStoredFile<T>(text: string, file: string, format: StoredFormat<T>): T {
  const damaged = (why: string, cause?: unknown): InputError =>
    new InputError({ file, message: `this ${format.noun} ${why}. ${format.remedy}` }, { cause });

  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (cause) {
    if (CONFLICT_MARKER.test(text)) {
      throw new ConflictError(damaged('holds merge-conflict markers').problems, { cause });
    }
    throw damaged(`is cut short or is not JSON (${messageOf(cause)})`, cause);
  }
  if (!isObject(data) || typeof data.schemaVersion !== 'number')
    throw damaged('has no schemaVersion');
  if (data.schemaVersion > format.version) {
    throw new InputError({
      file,
      message: `this ${format.noun} comes from a newer version of agent-spec (format ${data.schemaVersion}; this one reads up to ${format.version}). Upgrade agent-spec.`,
    });
  }
  try {
    return format.parse(data);
  } catch (cause) {
    throw damaged(`is damaged (${messageOf(cause)})`, cause);
  }
}
