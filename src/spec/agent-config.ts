import type * as z from 'zod';
import { BUILT_IN_ADAPTERS, builtInAdapter } from '../agents/built-in.ts';
import { lookUp } from '../base/collections.ts';
import { nearestName } from '../base/nearest-name.ts';
import type { JsonObject, JsonValue } from '../types/json.ts';
import { markedNumber } from '../wire/exact-numbers.ts';
import type { Reader } from './schema/reader.ts';
import { childSchema, formOfType } from './schema/schema-shape.ts';
import {
  isLong,
  keepEntries,
  type Located,
  mapLongNumbers,
  type MapNode,
  scalarsIn,
  type SpecNode,
  textNode,
} from './yaml/node.ts';
import { valueOf } from './yaml/node-value.ts';

/** Undefined for a module or a registered adapter, whose settings are its own affair. */
function configSchemaOf(agent: string): z.ZodObject | undefined {
  const schema = builtInAdapter(agent)?.schema;
  return schema && (formOfType(schema, 'object') as z.ZodObject);
}

interface Choice {
  /** The spec's agent, and the one that runs. */
  declared: string;
  running: string;
  model: string | undefined;
}

/** Lays settings over each other and checks the result. What contracts share is read once. */
export class AgentConfigs {
  /** Whether `model` replaced another model, or none, anywhere. */
  changedModel = false;
  readonly #choice: Choice;
  readonly #reader: Reader;
  readonly #label: string;
  readonly #values = new Map<SpecNode, JsonValue>();
  /** By the topmost layer, with the layers that it was laid on. */
  readonly #configs = new Map<object | undefined, { layers: MapNode[]; config: JsonObject }>();

  constructor(choice: Choice, reader: Reader, label: string) {
    this.#choice = choice;
    this.#reader = reader;
    this.#label = label;
  }

  /** Later layers win. A missing key is reported at the last layer, or with none at `fallback`. */
  resolve(given: readonly (SpecNode | undefined)[], fallback: Located): JsonObject {
    const layers = given.filter(
      (layer): layer is MapNode => layer?.kind === 'map' && layer.entries.size > 0,
    );
    const top = layers.at(-1);
    const known = this.#configs.get(top?.entries);
    const isSame = (layer: MapNode, at: number): boolean => layer.entries === layers[at]?.entries;
    if (known?.layers.length === layers.length && known.layers.every(isSame)) return known.config;

    const { file, line } = top ?? fallback;
    const entries = new Map(layers.flatMap((layer) => [...layer.entries]));
    const config = this.#read({ kind: 'map', file, line, entries });
    this.#configs.set(top?.entries, { layers, config });
    return config;
  }

  #read(node: MapNode): JsonObject {
    const { declared, running, model } = this.#choice;
    const declaredSchema = configSchemaOf(declared);
    const runningSchema = configSchemaOf(running);
    // A run with the mock is often the only one that a pull request gets, so it checks both.
    const standsIn = running === 'mock' && declared !== 'mock';
    const schema = standsIn ? declaredSchema : runningSchema;

    if (model !== undefined) {
      const before = node.entries.get('model');
      this.changedModel ||= before?.kind !== 'scalar' || before.text !== model;
      node.entries.set('model', textNode(model, node));
    }
    const config = Object.fromEntries(
      [...node.entries].map(([key, item]) => [
        key,
        lookUp(this.#values, item, () =>
          valueOf(this.#withWholeIds(key, item), schema && childSchema(schema, key)),
        ),
      ]),
    );

    if (declared === 'mock') this.#checkScriptSpelling(node);
    if (schema) this.#check(node, schema, config);
    else if (runningSchema) {
      const scriptAlone = keepEntries(node, (key) => key === 'script');
      this.#check(scriptAlone, runningSchema, config);
    }
    return config;
  }

  /** A long id reaches the model whole from `toolResults`. Where it is rounded, that is pointed out. */
  #withWholeIds(key: string, node: SpecNode): SpecNode {
    const long = scalarsIn(node).filter(isLong);
    // In a tool's schema, such a number is a bound.
    if (long.length === 0 || key === 'tools') return node;
    if (BUILT_IN_ADAPTERS.has(this.#choice.running)) {
      if (key === 'toolResults') return mapLongNumbers(node, markedNumber);
      if (key === 'script') return mapLongNumbers(node);
    }
    for (const scalar of long) {
      this.#reader.problems.warn(
        scalar,
        `${scalar.text} is too long for a number, and becomes ${scalar.value}. Put it in quotes.`,
      );
    }
    return node;
  }

  /** The mock takes any key, and without its script it would quietly echo the input. */
  #checkScriptSpelling({ entries }: MapNode): void {
    for (const [key, item] of entries) {
      if (key === 'script' || nearestName(key, ['script']) === undefined) continue;
      this.#reader.problems.add(
        item,
        `unknown key "${key}" in ${this.#label}. Did you mean "script"?`,
      );
    }
  }

  #check(node: MapNode, schema: z.ZodObject, config: JsonObject): void {
    const prefix = `${this.#label}.`;
    const { valid } = this.#reader.fields(node, schema, { prefix });
    const complete = this.#reader.hasRequired(node, schema, prefix);
    if (valid && complete) this.#reader.crossCheck(node, schema, config, this.#label);
  }
}
