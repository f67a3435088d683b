// The one file that reads zod's internals, to learn what a schema accepts.
import * as z from 'zod';
import { lookUp } from '../../base/collections.ts';
import { formatCount } from '../../base/format.ts';
import { hints } from '../../base/value-schemas.ts';
import type { SpecNode } from '../yaml/node.ts';

export type Schema = z.core.$ZodType;
type Definition = z.core.$ZodTypes['_zod']['def'];

function definitionOf(schema: Schema): Definition {
  return (schema as z.core.$ZodTypes)._zod.def;
}

function innerOf(schema: Schema): Schema | undefined {
  const definition = definitionOf(schema);
  if (definition.type === 'pipe') return definition.in;
  if (definition.type === 'lazy') return definition.getter();
  return 'innerType' in definition ? definition.innerType : undefined;
}

const knownForms = new WeakMap<Schema, Schema[]>();

/** The plain forms that a schema accepts: its unions laid flat, without wrappers such as `optional`. */
export function formsOf(schema: Schema): Schema[] {
  return lookUp(knownForms, schema, () => {
    const definition = definitionOf(schema);
    if (definition.type === 'union') return definition.options.flatMap(formsOf);
    const inner = innerOf(schema);
    return inner ? formsOf(inner) : [schema];
  });
}

export function formOfType(schema: Schema, ...types: string[]): Schema | undefined {
  return formsOf(schema).find((form) => types.includes(definitionOf(form).type));
}

/** The form that a list or a mapping was meant to take. */
export function collectionForm(node: SpecNode, schema: Schema): Schema | undefined {
  if (node.kind === 'scalar') return undefined;
  return node.kind === 'list'
    ? formOfType(schema, 'array')
    : formOfType(schema, 'object', 'record');
}

/** Undefined for a key that the collection does not name. */
export function childSchema(form: Schema, key: string): Schema | undefined {
  const definition = definitionOf(form);
  if (definition.type === 'array') return definition.element;
  if (definition.type === 'record') return definition.valueType;
  return definition.type === 'object' && Object.hasOwn(definition.shape, key)
    ? definition.shape[key]
    : undefined;
}

export function takesAsItIs(form: Schema, value: unknown): boolean {
  const definition = definitionOf(form);
  return definition.type === 'literal'
    ? definition.values.some((literal) => literal === value)
    : definition.type === typeof value;
}

export function isRequired(field: Schema): boolean {
  return field._zod.optin === undefined;
}

export function refusesOtherKeys({ def: { catchall } }: z.ZodObject): boolean {
  return catchall !== undefined && definitionOf(catchall).type === 'never';
}

/** An object's rules across keys, as a schema of their own. */
export function rulesAcrossKeys({ def: { checks } }: z.ZodObject): Schema | undefined {
  return checks?.length ? z.unknown().check(...(checks as z.core.$ZodCheck<unknown>[])) : undefined;
}

export function isFreeKey(form: Schema, key: string): boolean {
  return key.startsWith('x-') && hints.get(form)?.freeKeys === true;
}

/** What a schema accepts, in words. */
export function expectationOf(schema: Schema): string {
  const inner = innerOf(schema);
  const written = hints.get(schema)?.expected;
  if (written !== undefined) return written;
  if (inner) return expectationOf(inner);

  const definition = definitionOf(schema);
  switch (definition.type) {
    case 'union':
      return [...new Set(definition.options.map(expectationOf))].join(', or ');
    case 'string':
      return definition.checks?.length ? 'text that is not empty' : 'text';
    case 'number':
      return describeNumber(schema);
    case 'boolean':
      return 'true or false';
    case 'enum':
      return `one of ${Object.values(definition.entries).join(', ')}`;
    case 'literal':
      return definition.values.map(String).join(' or ');
    case 'array':
      return definition.checks?.length ? 'a list that is not empty' : 'a list';
    case 'object':
      return `a mapping with keys such as ${Object.keys(definition.shape).slice(0, 3).join(', ')}`;
    case 'record':
      return 'a mapping of names to values';
    case 'null':
      return 'null';
    default:
      return 'another kind of value';
  }
}

function describeNumber(schema: Schema): string {
  const { type, minimum, exclusiveMinimum, maximum, exclusiveMaximum } = z.toJSONSchema(schema);
  const bounds = Object.entries({
    'at least': minimum,
    above: exclusiveMinimum,
    'at most': maximum,
    below: exclusiveMaximum,
  }).flatMap(([words, bound]) =>
    typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER
      ? [`${words} ${Number.isInteger(bound) ? formatCount(bound) : bound}`]
      : [],
  );
  const noun = type === 'integer' ? 'a whole number' : 'a number';
  return bounds.length === 0 ? noun : `${noun}, ${bounds.join(' and ')}`;
}
