import { isObject } from '../../base/json.ts';

// Checks for the fields of a stored file. They are written out, since every replay runs them on
// every exchange, and a schema library would cost more than the parsing.

export type Fields = Record<string, unknown>;
type Reader<T> = (value: unknown) => T;

/** An error that learns its path on the way out, so that a sound file pays nothing for paths. */
export class FieldError extends Error {
  path = '';
  readonly problem: string;

  constructor(problem: string) {
    super(problem);
    this.problem = problem;
  }
}

/** Reads `value`, and names `step` in any error. */
export function within<T>(step: string | number, value: unknown, read: Reader<T>): T {
  try {
    return read(value);
  } catch (error) {
    if (error instanceof FieldError) {
      error.path = (typeof step === 'number' ? `[${step}]` : `.${step}`) + error.path;
      error.message = `${error.path.replace(/^\./, '')} ${error.problem}`;
    }
    throw error;
  }
}

export function field<T>(owner: Fields, name: string, read: Reader<T>): T {
  return within(name, owner[name], read);
}

export function optionalField<T>(owner: Fields, name: string, read: Reader<T>): T | undefined {
  return field(owner, name, optional(read));
}

export function optional<T>(read: Reader<T>): Reader<T | undefined> {
  return (value) => (value === undefined ? undefined : read(value));
}

/** Reads the named fields of an object, in order, and leaves out the others. */
export function shape<T>(readers: { [Name in keyof T]: Reader<T[Name]> }): Reader<T> {
  const entries = Object.entries<Reader<unknown>>(readers);
  return (value) => {
    const [given, read] = [asFields(value), {} as Fields];
    for (const [name, reader] of entries) {
      const item = field(given, name, reader);
      if (item !== undefined) read[name] = item;
    }
    return read as T;
  };
}

export function refuse(value: unknown, wanted: string): never {
  throw new FieldError(value === undefined ? 'is missing' : `should be ${wanted}`);
}

export function asFields(value: unknown): Fields {
  return isObject(value) ? value : refuse(value, 'an object');
}

export function asString(value: unknown): string {
  return typeof value === 'string' ? value : refuse(value, 'text');
}

export function asTime(value: unknown): string {
  const text = asString(value);
  return Number.isNaN(Date.parse(text)) ? refuse(value, 'a time in ISO 8601') : text;
}

export function asNumber(value: unknown): number {
  return Number.isFinite(value) ? Number(value) : refuse(value, 'a number');
}

export function asCount(value: unknown): number {
  const isCount = Number.isSafeInteger(value) && Number(value) >= 0;
  return isCount ? Number(value) : refuse(value, 'a whole number, 0 or more');
}

export function asPresent(value: unknown): unknown {
  return value === undefined ? refuse(value, 'present') : value;
}

export function oneOf<T extends string>(choices: readonly T[]): Reader<T> {
  return (value) =>
    choices.includes(value as T) ? (value as T) : refuse(value, `one of ${choices.join(', ')}`);
}

export function listOf<T>(read: Reader<T>): Reader<T[]> {
  return (value) =>
    Array.isArray(value)
      ? value.map((item, at) => within(at, item, read))
      : refuse(value, 'a list');
}
