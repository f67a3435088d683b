import { clip, plural } from '../base/format.ts';
import { plainCopy } from '../base/json.ts';
import { excerptDifference } from '../matching/explain/word-diff.ts';
import { formatPath, structuralDiff } from '../matching/structural-diff.ts';
import type { JsonValue } from '../types/json.ts';
import type { DiffEntry, DivergenceReport } from './types.ts';

const MOST_ENTRIES = 30;
const LONGEST_VALUE = 400;

/** Where two JSON values differ, with paths such as `$.messages[0].role`. */
export function structuredDiff(expected: unknown, actual: unknown): DiffEntry[] {
  const [before, after] = [plainCopy(expected), plainCopy(actual)] as (JsonValue | undefined)[];
  return structuralDiff(before, after).map((difference) => ({
    path: formatPath(['$', ...difference.path]),
    kind: difference.kind,
    ...(difference.expected !== undefined && { expected: difference.expected }),
    ...(difference.actual !== undefined && { actual: difference.actual }),
  }));
}

/** A replayed call matches no unused turn of its cassette. */
export class CassetteDivergenceError extends Error {
  override readonly name = 'CassetteDivergenceError';
  readonly report: DivergenceReport;

  constructor(report: DivergenceReport) {
    super(describeDivergence(report));
    this.report = report;
  }
}

function describeDivergence({ cassette, turn, expected, diff }: DivergenceReport): string {
  const more = diff.length - MOST_ENTRIES;
  return [
    `Cassette "${cassette}" diverged at turn ${turn + 1}${expected ? '' : ', after its last recorded turn'}:`,
    ...diff.slice(0, MOST_ENTRIES).map(describeEntry),
    ...(more > 0 ? [`  and ${plural(more, 'more difference')}`] : []),
    'If the change is meant, record again: delete the cassette, or use the mode "record".',
  ].join('\n');
}

function describeEntry({ path, kind, expected, actual }: DiffEntry): string {
  const bothTexts = typeof expected === 'string' && typeof actual === 'string';
  const [was, is] = bothTexts ? excerptDifference(expected, actual) : [expected, actual];
  const line = (label: string, value: JsonValue | undefined): string =>
    value === undefined ? '' : `\n    ${label} ${clip(JSON.stringify(value), LONGEST_VALUE)}`;
  return `  ${path} (${kind})${line('expected:', was)}${line('actual:  ', is)}`;
}
