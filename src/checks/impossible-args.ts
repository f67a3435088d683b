import { isObject } from '../base/json.ts';
import { nearestName } from '../base/nearest-name.ts';
import { isCondition } from '../base/operators.ts';
import type { JsonObject, JsonValue } from '../types/json.ts';
import { spelledValue, type WantedCall } from './match-args.ts';
import { quote } from './quote.ts';

/** As much of a JSON Schema as calls can show. */
export type ArgsShape = {
  type: string[];
  properties: Record<string, ArgsShape>;
  items?: ArgsShape;
};

interface Reading {
  root: JsonValue;
  cells: readonly string[];
  /** False for a shape, which lacks the optional arguments that no call has used. */
  isDeclared: boolean;
}

/** Deeper than any real arguments, and the end of a `$ref` that leads to itself. */
const MAX_DEPTH = 16;

/** Widens `shape` to hold `value`. */
export function widenShape(shape: ArgsShape | undefined, value: unknown, depth = 0): ArgsShape {
  const wider = shape ?? { type: [], properties: Object.create(null) as ArgsShape['properties'] };
  if (!wider.type.includes(typeOf(value))) wider.type.push(typeOf(value));
  if (depth === MAX_DEPTH) return wider;
  if (Array.isArray(value)) {
    for (const item of value) wider.items = widenShape(wider.items, item, depth + 1);
  } else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) {
      wider.properties[key] = widenShape(wider.properties[key], item, depth + 1);
    }
  }
  return wider;
}

/** Why no call could hold these arguments, by the tool's schemas or else by its calls so far. */
export function whyImpossible(
  { args, cells = [] }: WantedCall,
  schemas: readonly JsonValue[],
  shape: ArgsShape | undefined,
): string | undefined {
  if (args === undefined) return undefined;
  const isDeclared = schemas.length > 0;
  const misfits = (isDeclared ? schemas : shape ? [shape] : []).map((root) =>
    misfit(args, root, '', { root, cells, isDeclared }, 0),
  );
  const misfitOfAll = unlessOneFits(misfits);
  return misfitOfAll && `${isDeclared ? 'its schema' : 'the calls made'}, ${misfitOfAll}`;
}

function misfit(
  value: JsonValue,
  schema: JsonValue | undefined,
  path: string,
  reading: Reading,
  depth: number,
): string | undefined {
  if (!isObject(schema) || depth === MAX_DEPTH) return undefined;
  const within = (item: JsonValue, part: JsonValue | undefined, at = path): string | undefined =>
    misfit(item, part, at, reading, depth + 1);
  if (typeof schema.$ref === 'string') return within(value, target(reading.root, schema.$ref));
  const branches = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (Array.isArray(branches)) return unlessOneFits(branches.map((part) => within(value, part)));

  if (isCondition(value)) {
    const choices = Array.isArray(value.$oneOf) ? value.$oneOf : [];
    return unlessOneFits(choices.map((choice) => within(choice, schema)));
  }
  if (typeof value === 'string' && reading.cells.includes(value)) {
    const spelled = spelledValue(value);
    if (spelled !== undefined && within(spelled, schema) === undefined) return undefined;
  }
  if (value === null && (schema.nullable === true || !reading.isDeclared)) return undefined;
  const wrong = wrongValue(value, schema);
  if (wrong) return `${path || 'args'} is ${wrong}, not ${quote(value)}`;
  if (Array.isArray(value)) {
    return value.map((item, at) => within(item, schema.items, `${path}[${at}]`)).find(Boolean);
  }
  const { properties, additionalProperties, patternProperties } = schema;
  if (!isObject(value) || !isObject(properties)) return undefined;
  const known = Object.keys(properties);
  const isClosed = reading.isDeclared && known.length > 0;
  const misfitOf = ([key, item]: [string, JsonValue]): string | undefined => {
    const at = path === '' ? key : `${path}.${key}`;
    if (known.includes(key)) return within(item, properties[key], at);
    if (additionalProperties || patternProperties) return undefined;
    const nearest = nearestName(key, known);
    if (nearest !== undefined && (isClosed || key.length > 3)) {
      return `there is no ${at}, but there is ${quote(nearest)}`;
    }
    return isClosed ? `there is no ${at}, only ${quote(known)}` : undefined;
  };
  return Object.entries(value).map(misfitOf).find(Boolean);
}

/** What the schema wants in place of the value, if it is of another type or none of the choices. */
function wrongValue(value: JsonValue, schema: JsonObject): string | undefined {
  // Gemini writes its types in capitals.
  const types = [schema.type ?? []]
    .flat()
    .flatMap((type) => (typeof type === 'string' ? type.toLowerCase() : []));
  const fits = (type: string): boolean =>
    type === typeOf(value) ||
    (type === 'integer' && Number.isInteger(value)) ||
    // A number too long for JavaScript is kept as its digits.
    (/^(?:integer|number)$/.test(type) && typeof value === 'string' && /^-?\d{16,}$/.test(value));
  if (types.some((type) => type !== 'null') && !types.some(fits)) {
    return `of type ${types.join(' or ')}`;
  }
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  const isOther = Array.isArray(choices) && typeof value !== 'object' && !choices.includes(value);
  if (isOther) return `one of ${quote(choices)}`;
  return schema.type === 'null' && value !== null ? 'null' : undefined;
}

function unlessOneFits(misfits: (string | undefined)[]): string | undefined {
  return misfits.includes(undefined) ? undefined : misfits[0];
}

function target(root: JsonValue, ref: string): JsonValue | undefined {
  const step = (part: JsonValue | undefined, key: string): JsonValue | undefined =>
    isObject(part) ? part[key] : undefined;
  return ref.startsWith('#') ? ref.split('/').slice(1).reduce(step, root) : undefined;
}

function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}
