import * as z from 'zod';
import { BUILT_IN_ADAPTERS } from '../../agents/built-in.ts';
import { plainCopy } from '../../base/json.ts';
import { hints } from '../../base/value-schemas.ts';
import type { JsonObject } from '../../types/json.ts';
import type { Schema } from './schema-shape.ts';
import { suiteSchema } from './suite-schema.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const TEMPLATE_VARIABLE: JsonSchema = { type: 'string', pattern: String.raw`\{\{.+\}\}` };

/** For editors, made from the schemas that validate a spec. It fits included files too. */
export function specJsonSchema(): JsonObject {
  const configs = z.object(
    Object.fromEntries([...BUILT_IN_ADAPTERS].map(([name, { schema }]) => [name, schema])),
  );
  // One conversion, so that all references point into one `definitions`.
  const { $schema, definitions, properties } = z.toJSONSchema(
    z.object({ suite: suiteSchema, configs }),
    {
      target: 'draft-7',
      io: 'input',
      unrepresentable: 'any',
      override: adjust,
    },
  ) as JsonSchema;
  const { suite, configs: byAgent } = properties as Record<'suite' | 'configs', JsonSchema>;
  const agents = Object.entries(byAgent.properties as Record<string, JsonSchema>);
  const configOf = (agent: string): JsonSchema => ({ $ref: `#/definitions/${agent}Config` });
  const whenAgent = (agent: string, consequence: JsonSchema['properties']): JsonSchema => ({
    if: { required: ['agent'], properties: { agent: { const: agent } } },
    // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's own keyword
    then: { properties: consequence },
  });

  const schema = {
    $schema,
    title: 'agent-spec',
    description: 'Behavioural contracts for an AI agent.',
    ...suite,
    required: undefined,
    anyOf: [{ required: ['contracts'] }, { required: ['agent', 'include'] }],
    allOf: agents.flatMap(([agent]) => {
      const own = { agentConfig: configOf(agent) };
      return [
        whenAgent(agent, {
          ...own,
          defaults: { properties: own },
          contracts: { items: { properties: own } },
        }),
        { properties: { judge: whenAgent(agent, own), simulatedUser: whenAgent(agent, own) } },
      ];
    }),
    definitions: {
      ...(definitions as object),
      // A key that an adapter needs may come from any of the layers.
      ...Object.fromEntries(
        agents.map(([agent, config]) => [`${agent}Config`, { ...config, required: undefined }]),
      ),
    },
  };
  return plainCopy<object>(schema) as JsonObject;
}

/** Says in JSON Schema what the reader does beyond zod. */
function adjust({ zodSchema, jsonSchema }: { zodSchema: Schema; jsonSchema: JsonSchema }): void {
  const hint = hints.get(zodSchema instanceof z.ZodPipe ? zodSchema.in : zodSchema);
  if (hint?.freeKeys) jsonSchema.patternProperties = { '^x-': {} };

  if (hint?.fillable) {
    const { description, ...plain } = jsonSchema;
    if (plain.anyOf?.at(-1)?.pattern === TEMPLATE_VARIABLE.pattern) return;
    for (const key of Object.keys(plain)) delete jsonSchema[key];
    Object.assign(jsonSchema, { description, anyOf: [plain, TEMPLATE_VARIABLE] });
  } else if (
    zodSchema instanceof z.ZodString &&
    [undefined, String.raw`\S`].includes(jsonSchema.pattern)
  ) {
    Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] });
  }
}
