import { dump } from 'js-yaml';
import { groupBy, lookUp } from '../base/collections.ts';
import { mapLeaves } from '../base/json.ts';
import { emptyAnswerViolation } from '../checks/empty-answer.ts';
import { brokenInAnyAnswer } from '../checks/every-answer.ts';
import { ASSERTIONS, definitionOf, type KnownRule } from '../checks/registry.ts';
import type { Contract } from '../types/contract.ts';
import type { JsonObject, JsonValue } from '../types/json.ts';
import type { TrialTrace } from '../types/trace.ts';
import type { Subject } from './spoiling.ts';

/** Chooses assertions that catch a spoiling, and can be pasted without failing a recorded trial. */
export class Remedies {
  /** The contracts that one entry of a spec makes from its `cases`. They share its assertions. */
  readonly #rows: Map<string, Subject[]>;
  readonly #holds = new Map<string, boolean>();
  readonly #mask: (text: string) => string;

  constructor(subjects: readonly Subject[], mask: (text: string) => string) {
    const groups = groupBy(subjects, ({ contract }) => entryOf(contract));
    this.#rows = new Map(groups.map((rows) => [entryOf(rows[0].contract), rows]));
    this.#mask = mask;
  }

  /** One line of YAML, or null if none of the candidates will do. */
  choose(
    contract: Contract,
    candidates: JsonObject[],
    missed: readonly TrialTrace[],
  ): string | null {
    for (const candidate of candidates) {
      const check = checkOf(candidate);
      if (!check || missed.some(check)) continue;
      const written = mapLeaves(candidate, (value) => {
        const column = Object.keys(contract.vars).find((name) => contract.vars[name] === value);
        return column === undefined || typeof value !== 'string' ? value : `{{${column}}}`;
      });
      const text = dump(written, { flowLevel: 1, lineWidth: -1 }).trimEnd();
      const isSafe = this.#mask(text) === text && !JSON.stringify(candidate).includes('{{');
      if (isSafe && this.#holdsForAll(contract, written, text)) return text;
    }
    return null;
  }

  #holdsForAll(contract: Contract, written: JsonValue, text: string): boolean {
    const entry = entryOf(contract);
    return lookUp(this.#holds, `${entry} ${text}`, () =>
      (this.#rows.get(entry) ?? []).every(({ contract: { vars }, passed }) => {
        const filled = mapLeaves(written, (value) => {
          const column = typeof value === 'string' ? /^\{\{(.+)\}\}$/.exec(value)?.[1] : undefined;
          return column === undefined ? value : (vars[column] ?? null);
        });
        const check = checkOf(filled);
        return check && passed.every(({ trace }) => check(trace));
      }),
    );
  }
}

/** Whether rows that share a scored contract's assertions were filtered out, or have no passing trial. */
export function lacksRows(all: readonly Contract[], subjects: readonly Subject[]): boolean {
  const scored = new Set(subjects.map(({ contract }) => contract));
  const entries = new Set([...scored].map(entryOf));
  return all.some((row) => !row.skip && !scored.has(row) && entries.has(entryOf(row)));
}

function entryOf({ file, line, id, vars }: Contract): string {
  return Object.keys(vars).length > 0 ? `${file}:${line}` : id;
}

/** Whether the assertion holds for a trial. Undefined if a spec could not hold it. */
function checkOf(assertion: JsonValue): ((trial: TrialTrace) => boolean) | undefined {
  const [kind, value] = Object.entries(assertion ?? {})[0] ?? [];
  const parsed = ASSERTIONS[kind as keyof typeof ASSERTIONS].schema.safeParse(value);
  if (!parsed.success) return undefined;
  const rule = { kind, ...parsed.data } as KnownRule;
  const definition = definitionOf(rule);
  return (trial) =>
    !definition.needs &&
    definition.check(rule, trial.whole) === null &&
    !emptyAnswerViolation(rule, trial.whole, []) &&
    !brokenInAnyAnswer(rule, trial);
}
