import { lookUp } from '../../base/collections.ts';
import { isObject } from '../../base/json.ts';
import { type ArgsShape, whyImpossible, widenShape } from '../../checks/impossible-args.ts';
import { definitionOf, listAssertions } from '../../checks/registry.ts';
import { unknownToolWarnings } from '../../checks/unknown-tools.ts';
import type { Contract } from '../../types/contract.ts';
import type { JsonValue } from '../../types/json.ts';
import type { TrialTrace } from '../../types/trace.ts';

/** The tools that the agent declared or called in any trial of a run. */
export class KnownTools {
  /** Null until a trial has shown its tools. */
  #names: Set<string> | null = null;
  /** By tool, and then by their text, since contracts may declare a tool differently. */
  readonly #schemas = new Map<string, Map<string, JsonValue>>();
  readonly #shapes = new Map<string, ArgsShape>();

  learn({ declaredTools, toolSchemas, whole }: TrialTrace): void {
    if (declaredTools === null && whole.toolsCalled === null) return;
    this.#names ??= new Set();
    for (const name of [...(declaredTools ?? []), ...(whole.toolsCalled ?? [])])
      this.#names.add(name);
    for (const [name, schema] of toolSchemas ?? []) {
      lookUp(this.#schemas, name, () => new Map()).set(JSON.stringify(schema), schema);
    }
    for (const { name, args } of whole.toolCalls ?? []) {
      if (isObject(args)) this.#shapes.set(name, widenShape(this.#shapes.get(name), args));
    }
  }

  /** Ask at the end of the run, since a tool may show itself only in another contract's trials. */
  warningsFor(contract: Contract): string[] {
    if (!this.#names) return [];
    const impossible = listAssertions(contract).flatMap(({ rule, file, line }) => {
      const call = definitionOf(rule).limitedCall?.(rule);
      if (!call) return [];
      const schemas = [...(this.#schemas.get(call.name)?.values() ?? [])];
      const why = whyImpossible(call, schemas, this.#shapes.get(call.name));
      return why
        ? `${file}:${line}: ${rule.kind} may never fail, since no call to ${call.name} would match its args: by ${why}.`
        : [];
    });
    return [...unknownToolWarnings(contract, this.#names), ...new Set(impossible)];
  }
}
