import { lookUp } from '../../base/collections.ts';
import { isObject } from '../../base/json.ts';
import { type ArgsShape, whyImpossible, widenShape } from '../../checks/impossible-args.ts';
import { definitionOf, listAssertions } from '../../checks/registry.ts';
import { unknownToolWarnings } from '../../checks/unknown-tools.ts';
import type { Contract } from '../../types/contract.ts';
import type { JsonValue } from '../../types/json.ts';
import type { TrialTrace } from '../../types/trace.ts';

/** The tools that the agent declared or called, and the services that it called, in any trial of a run. */
export class KnownTools {
  /** Null until a trial has shown its tools. */
  #names: Set<string> | null = null;
  /** By tool, and then by their text, since contracts may declare a tool differently. */
  readonly #schemas = new Map<string, Map<string, JsonValue>>();
  readonly #shapes = new Map<string, ArgsShape>();
  readonly #services = new Set<string>();

  learn({ declaredTools, toolSchemas, whole }: TrialTrace): void {
    for (const { service } of whole.requests ?? []) this.#services.add(service);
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
    return [...this.#toolWarnings(contract), ...this.#serviceWarnings(contract)];
  }

  /** An agent that goes round the recorder looks just like one that sends nothing. */
  #serviceWarnings(contract: Contract): string[] {
    return listAssertions(contract).flatMap(({ rule, file, line }) =>
      rule.kind === 'must_not_request' && !this.#services.has(rule.service)
        ? `${file}:${line}: must_not_request may never fail, since no trial of this run was seen to call the service ${rule.service}. Check that the agent uses its \`env\` or the proxy, as with a must_request.`
        : [],
    );
  }

  #toolWarnings(contract: Contract): string[] {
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
