import {
  dereference,
  format,
  type Schema,
  schemaArrayKeyword,
  schemaKeyword,
  schemaMapKeyword,
  validate,
} from '@cfworker/json-schema';
import { lookUp } from '../../base/collections.ts';
import { InfrastructureError, messageOf } from '../../base/errors.ts';
import { isObject, plainCopy } from '../../base/json.ts';
import { withRegExpTimeLimit } from '../../base/timed-regexp.ts';
import type { JsonObject } from '../../types/json.ts';
import type { Violation } from '../assertion.ts';
import { describeOutput, excerpt, quote } from '../quote.ts';
import { parseFencedJson } from './fenced-json.ts';
import { unicodePattern } from './unicode-pattern.ts';

const ERRORS_SHOWN = 3;
const ZONE_ADVICE = ' The time zone is missing: the format needs Z, or an offset such as +01:00.';
const NOTE_KEY = /^(examples?$|discriminator$|x-)/;

// The validator applies this older keyword, but would index its map of names as one schema.
schemaMapKeyword.dependencies = true;

interface Compiled {
  schema: Schema | boolean;
  lookup: Record<string, Schema | boolean>;
}

const compiled = new WeakMap<JsonObject, Compiled>();

/** Throws when a `$ref` leads nowhere, which the validator would say only once an output got there. */
function compileSchema(source: JsonObject | boolean): Compiled {
  if (typeof source === 'boolean') return { schema: source, lookup: {} };
  return lookUp(compiled, source, () => {
    // The validator writes on the schema, and YAML aliases make parts of it shared.
    const schema = plainCopy(source) as Schema;
    fitToValidator(schema);
    const lookup = dereference(schema);
    for (const part of Object.values(lookup)) {
      if (typeof part === 'boolean' || typeof part.$ref !== 'string') continue;
      if (lookup[part.__absolute_ref__ ?? part.$ref] === undefined) {
        throw new Error(`$ref "${part.$ref}" leads nowhere. Define it under $defs, in this schema`);
      }
    }
    return { schema, lookup };
  });
}

/** Respells patterns, and drops notes, whose `id`, `$ref` or `format` would be taken for a keyword. */
function fitToValidator(schema: unknown): void {
  if (!isObject(schema)) return;
  const { pattern, patternProperties } = schema;
  if (typeof pattern === 'string') schema.pattern = unicodePattern(pattern);
  if (isObject(patternProperties)) {
    schema.patternProperties = Object.fromEntries(
      Object.entries(patternProperties).map(([key, part]) => [unicodePattern(key), part]),
    );
  }
  for (const [key, value] of Object.entries(schema)) {
    if (NOTE_KEY.test(key)) delete schema[key];
    else if (Array.isArray(value) && schemaArrayKeyword[key]) value.forEach(fitToValidator);
    else if (isObject(value) && schemaMapKeyword[key]) Object.values(value).forEach(fitToValidator);
    else if (schemaKeyword[key]) fitToValidator(value);
  }
}

/** Points out the schema's formats that any text fits, since the validator does not know them. */
export function formatWarnings(source: JsonObject | boolean): string[] {
  const named = Object.values(compileSchema(source).lookup).flatMap((part) =>
    typeof part === 'object' && typeof part.format === 'string' ? part.format : [],
  );
  return named
    .filter((name) => !Object.hasOwn(format, name))
    .map(
      (name) =>
        `format ${quote(name)} is not checked, so it could never fail. Correct its spelling, or use a pattern.`,
    );
}

export function checkSchema(source: JsonObject | boolean, output: string): Violation | null {
  const value = parseFencedJson(output);
  if (value === undefined) {
    return { message: `expected JSON and nothing else, but ${describeOutput(output)}` };
  }
  const errors = schemaErrors(source, value);
  if (errors.length === 0) return null;
  const shown = errors.slice(0, ERRORS_SHOWN).join(' ');
  return {
    message: `expected the output to fit the schema, but ${describeOutput(output)}. ${shown}`,
  };
}

function schemaErrors(source: JsonObject | boolean, value: unknown): string[] {
  try {
    const { schema, lookup } = compileSchema(source);
    const { errors } = withRegExpTimeLimit('A pattern in must_match_schema', () =>
      validate(value, schema, '2020-12', lookup),
    );
    // An error is followed by those of its parts, which say more.
    const innermost = errors.filter(
      ({ keywordLocation, instanceLocation }, at) =>
        !errors[at + 1]?.keywordLocation.startsWith(`${keywordLocation}/`) &&
        !errors[at + 1]?.instanceLocation.startsWith(`${instanceLocation}/`),
    );
    return innermost.map(({ instanceLocation, keyword, error }) => {
      const path = decodeURI(instanceLocation.slice(1));
      const advice = keyword === 'format' && lacksZone(value, path, error) ? ZONE_ADVICE : '';
      return `At ${excerpt(path || 'the top')}: ${keyword === 'false' ? 'Nothing is allowed here.' : excerpt(error)}${advice}`;
    });
  } catch (cause) {
    if (cause instanceof InfrastructureError) throw cause;
    // The validator cannot name a key that holds half a surrogate pair.
    if (cause instanceof URIError) return ['A key in it is not valid Unicode.'];
    throw new InfrastructureError(`must_match_schema could not be applied: ${messageOf(cause)}.`, {
      cause,
    });
  }
}

/** Whether the text at a JSON pointer would have the format that `error` names, were it given a zone. */
function lacksZone(root: unknown, pointer: string, error: string): boolean {
  const [, name = ''] = /"(date-time|time)"/.exec(error) ?? [];
  let value = root;
  for (const key of pointer.split('/').slice(1)) {
    const fields = value as Record<string, unknown> | undefined;
    value = fields?.[key.replaceAll('~1', '/').replaceAll('~0', '~')];
  }
  return typeof value === 'string' && format[name]?.(`${value}Z`) === true;
}
