import { hints } from '../../base/value-schemas.ts';
import { spelledValue } from '../../checks/match-args.ts';
import type { JsonValue } from '../../types/json.ts';
import {
  childSchema,
  collectionForm,
  formOfType,
  formsOf,
  isFreeKey,
  type Schema,
  takesAsItIs,
} from '../schema/schema-shape.ts';
import type { ScalarNode, SpecNode } from './node.ts';

/** A node's plain value. Where the schema wants text, `1.10` and `007` stay as they were written. */
export function valueOf(node: SpecNode, schema?: Schema): JsonValue {
  if (node.kind === 'scalar') return schema ? scalarValue(node, schema) : node.value;

  const form = schema && collectionForm(node, schema);
  if (node.kind === 'list')
    return node.items.map((item) => valueOf(item, form && childSchema(form, '')));
  const entries: [string, JsonValue][] = [];
  for (const [key, item] of node.entries) {
    if (!form || !isFreeKey(form, key))
      entries.push([key, valueOf(item, form && childSchema(form, key))]);
  }
  return Object.fromEntries(entries);
}

function scalarValue({ value, text, untyped }: ScalarNode, schema: Schema): JsonValue {
  if (typeof value === 'string' && !untyped) return value;
  const textForm = formOfType(schema, 'string');
  if (untyped) {
    const spelled = spelledValue(text);
    if (spelled === undefined || formOfType(schema, 'unknown', 'enum')) return text;
    // `["a", "b"]` is a list of keywords, but `[1]` is a citation.
    const isWordList = Array.isArray(spelled) && typeof spelled[0] === 'string';
    return !textForm || (isWordList && formOfType(schema, 'array')) ? spelled : text;
  }
  if (!textForm || text === '') return value;
  if (value === null) return hints.get(textForm)?.nullIsText ? text : value;
  return formsOf(schema).some((form) => takesAsItIs(form, value)) ? value : text;
}
