import * as z from 'zod';
import { checkRegExp, expecting, flag, hints, onFirstUse } from '../../base/value-schemas.ts';
import { unicodePattern } from './unicode-pattern.ts';

const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'] as const;

const PATTERN_ADVICE = "Use JavaScript's syntax, with no flags";

/**
 * The JSON Schema keywords that the validator applies, and the annotations. It passes over any
 * other without a word, so a misspelt `required` would let every output through. Built on first
 * use, since few specs need it.
 */
export const outputSchema: z.ZodType = onFirstUse(buildKeywords);

function buildKeywords(): z.ZodType {
  const subschema = z.union([outputSchema, z.boolean()]);
  const schemas = z.array(subschema).min(1);
  const schemasByName = z.record(z.string(), subschema);
  const text = z.string();
  const names = z.array(text);
  const number = expecting('a number', z.number());
  const count = expecting('a whole number', z.int().min(0));
  const type = z.enum(TYPES).register(hints, {
    expected: `one of ${TYPES.join(', ')}, with "null" in quotes`,
  });

  return z
    .strictObject({
      ...each(z.union([type, z.array(type).min(1)]), 'type'),
      ...each(schemasByName, 'properties patternProperties dependentSchemas $defs definitions'),
      ...each(names, 'required'),
      ...each(z.array(z.unknown()).min(1), 'enum'),
      ...each(z.unknown(), 'const default examples example'),
      ...each(z.union([subschema, schemas]), 'items'),
      ...each(schemas, 'allOf anyOf oneOf prefixItems'),
      ...each(subschema, 'additionalProperties unevaluatedProperties propertyNames'),
      ...each(subschema, 'additionalItems unevaluatedItems contains not if then else'),
      ...each(number, 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf'),
      ...each(count, 'minLength maxLength minItems maxItems minContains maxContains'),
      ...each(count, 'minProperties maxProperties'),
      ...each(flag, 'uniqueItems deprecated readOnly writeOnly'),
      ...each(z.record(z.string(), names), 'dependentRequired'),
      ...each(z.record(z.string(), z.union([names, subschema])), 'dependencies'),
      ...each(
        text.superRefine((source, context) =>
          checkRegExp(unicodePattern(source), 'u', PATTERN_ADVICE, context),
        ),
        'pattern',
      ),
      ...each(text, 'format title description contentEncoding contentMediaType'),
      ...each(text, '$schema $id $ref $anchor $comment'),
      ...each(z.unknown(), 'discriminator'),
    })
    .register(hints, {
      expected: 'a JSON Schema, such as {type: object, required: [answer]}',
      freeKeys: true,
      misplaced: (key) =>
        key === 'nullable'
          ? 'List "null" among the types, as in type: [string, "null"].'
          : undefined,
    });
}

function each(schema: z.ZodType, keys: string): Record<string, z.ZodType> {
  return Object.fromEntries(keys.split(' ').map((key) => [key, schema.optional()]));
}
