import * as z from 'zod';
import { expecting } from '../../base/value-schemas.ts';
import type { JsonObject } from '../../types/json.ts';
import { defineAssertion } from '../assertion.ts';
import { outputSchema } from '../json/schema-keywords.ts';
import { quote } from '../quote.ts';

export const mustMatchSchema = defineAssertion({
  schema: z
    .union([outputSchema, expecting('true for any JSON', z.literal(true))])
    .transform((schema) => ({ schema: schema as JsonObject | true }))
    .describe('The final output is JSON, fenced or not, and fits this JSON Schema.'),
  spell: ({ schema }) => quote(schema),
  needs: 'the schema validator',
  prepare: async ({ schema }) => (await import('../json/validate.ts')).formatWarnings(schema),
  check: async ({ schema }, { output }) =>
    (await import('../json/validate.ts')).checkSchema(schema, output),
  readsLastTurn: true,
});
