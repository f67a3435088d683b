import { groupBy } from '../base/collections.ts';
import { InputError, type Problem } from '../base/errors.ts';
import { plural } from '../base/format.ts';
import type { Located } from './yaml/node.ts';

const MAX_SHOWN = 100;
const MAX_WARNINGS_SHOWN = 20;

/** Gathers all that is wrong with a suite, so that one run shows it. */
export class Problems {
  readonly #found = new Map<string, Problem>();
  readonly #warnings = new Set<string>();

  add({ file, line, row }: Partial<Located>, cause: string): void {
    const message = withRow(cause, row);
    // A mistake in `defaults` or behind an alias is met once for each contract.
    this.#found.set(`${file}:${line}:${message}`, { file, line, message });
  }

  /** For what is legal, but seldom what its author meant. The suite still runs. */
  warn({ file, line, row }: Located, cause: string): void {
    this.#warnings.add(`${file}:${line}: ${withRow(cause, row)}`);
  }

  get warnings(): string[] {
    const shown = [...this.#warnings];
    const more = shown.splice(MAX_WARNINGS_SHOWN).length;
    return more === 0 ? shown : [...shown, `The spec has ${plural(more, 'more warning')}.`];
  }

  /** Keeps the problems of an InputError, and throws anything else on. */
  absorb(thrown: unknown): void {
    if (!(thrown instanceof InputError)) throw thrown;
    for (const problem of thrown.problems) this.add(problem, problem.message);
  }

  get isEmpty(): boolean {
    return this.#found.size === 0;
  }

  toError(): InputError {
    const byFile = groupBy([...this.#found.values()], ({ file }) => file ?? '');
    const found = byFile.flatMap((same) => same.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
    const more = found.splice(MAX_SHOWN).length;
    return new InputError(
      more === 0 ? found : [...found, { message: `and ${plural(more, 'more problem')}` }],
    );
  }
}

function withRow(cause: string, row: string | undefined): string {
  return row === undefined ? cause : `${cause} (filled in from ${row})`;
}
