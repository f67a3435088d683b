import { lookUp } from '../base/collections.ts';
import { clip, formatCount, plural } from '../base/format.ts';
import type { Source } from './trace.ts';

const MAX_ERRORS = 100;
const MAX_REASONS = 20;
const MAX_PLACES = 3;

export function describeSource({ file, line, id }: Source): string {
  const place = line === undefined ? file : `${file}:${line}`;
  return id === undefined ? place : `trace ${clip(id, 100)} in ${place}`;
}

/** What became no contract, and why. It keeps counts, and only the first places. */
export class LeftOut {
  readonly #errors: string[] = [];
  #errorCount = 0;
  readonly #reasons = new Map<string, { heading: string; count: number; places: string[] }>();

  addError(source: Source, message: string): void {
    if (++this.#errorCount > MAX_ERRORS) return;
    this.#errors.push(
      `  ${describeSource(source)}: ${clip(message.slice(0, 1000).replace(/\s+/g, ' ').trim(), 160)}`,
    );
  }

  add(heading: 'Not read' | 'Left out', source: Source, reason: string): void {
    const group = lookUp(this.#reasons, reason, () => ({ heading, count: 0, places: [] }));
    if (++group.count <= MAX_PLACES) group.places.push(`  ${describeSource(source)}`);
  }

  get errorLines(): string[] {
    if (this.#errorCount === 0) return [];
    return [
      `${plural(this.#errorCount, 'trace')} ended in an error, and made no contract:`,
      ...withRest(this.#errors, this.#errorCount),
    ];
  }

  get reasonLines(): string[] {
    return [...this.#reasons]
      .slice(0, MAX_REASONS)
      .flatMap(([reason, { heading, count, places }]) => [
        `${heading}, since ${reason}:`,
        ...withRest(places, count),
      ]);
  }
}

function withRest(lines: readonly string[], count: number): string[] {
  return count > lines.length
    ? [...lines, `  and ${formatCount(count - lines.length)} more`]
    : [...lines];
}
