// What a baseline keeps of a trial's tool arguments. Two calls to one tool:
//
//   refund({ order: { id: "A1" }, amount: 49.9, note: "Sorry about that" })
//   refund({ order: { id: "B2" }, amount: 49.9 })
//
// become { refund: { amount: "49.9", note: null, "order.id": "A1, B2" } }.
import { groupBy, groupsBySize, lookUp } from '../../base/collections.ts';
import { clip } from '../../base/format.ts';
import { canonicalJson, hashOf, isObject } from '../../base/json.ts';
import { findDates, findTimestamps } from '../../matching/find-changing-values.ts';
import { findPlaceholders } from '../../redaction/placeholders.ts';
import type { JsonValue } from '../../types/json.ts';
import type { ToolArguments } from '../../types/report.ts';
import type { TraceToolCall } from '../../types/trace.ts';

/** Stands among a tool's arguments when some were left out, so that a missing one is unknown. */
export const MORE = '…';

/** Stands for words under a name that does not promise any, where a number may have stood. */
export const FREE_TEXT = '(free text)';

/** Stands among a tool's arguments for how often one and the same call was made, if more than once. */
export const REPEATS = '(repeats)';

const MOST_ARGUMENTS = 60;
const LONGEST = 80;
/** Letters of scripts that put no space between words. */
const UNSPACED_PROSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{5}/u;
/** 49.90 USD, EUR 12, 5 kg. */
const QUANTITY = /^(?:\d[\d.,]* \S{1,3}|[A-Z]{3} \d[\d.,]*)$/;
/** Besides whole dates: 20260301, 2026-03, 2026-W09, monday. */
const PART_OF_DATE =
  /^(?:(?:19|20)\d\d(?:[01]\d[0-3]\d(?:T\d+Z?)?|-[01]\d|-W\d\d)|(?:mon|tues|wednes|thurs|fri|satur|sun)day)$/i;
// These go by the last word of a name. One word may be free text too, and 29 may be today.
const TEXT_NAME =
  /(?:^|[^a-z])(?:q|query|queries|search|keywords?|terms?|text|message|content|body|summary|description|notes?|comment|thought|title|subject|prompt|question|answer|expression)(?:\[\])*$/;
const TIME_NAME =
  /(?:^|(?<!(?:^|[^a-z])per)[^a-z])(?:date|time|timestamp|year|month|week|weekday|day|hour|minute|at|since|until)(?:\[\])*$/;

export interface ArgumentRules {
  /** The schemas that the agent declared, by tool. */
  schemas?: ReadonlyMap<string, JsonValue>;
  isIgnored?: (text: string) => boolean;
}

/** The calls must be masked already. Undefined when none shows its arguments. */
export function readArguments(
  calls: readonly TraceToolCall[],
  { schemas, isIgnored = () => false }: ArgumentRules = {},
): ToolArguments | undefined {
  const changesByItself = (text: string): boolean =>
    text.length > LONGEST ||
    [findPlaceholders, findDates, findTimestamps].some((find) => find(text).length > 0) ||
    isIgnored(text);
  let room = MOST_ARGUMENTS;
  const tools = groupBy(calls, ({ name }) => name).flatMap((same) => {
    const [{ name: tool }] = same;
    if (room <= 0 || tool.length > LONGEST || !same.every(({ args }) => isObject(args))) return [];
    const found = new Map<string, Set<string>>();
    for (const { args } of same) gather(args, '', found);

    const choices = new Set(choicesIn(schemas?.get(tool)));
    const keptOf = (path: string, values: string[]): string | null => {
      const others = values.filter((value) => !choices.has(value));
      if (values.some(changesByItself) || others.some((it) => isTextOrTime(path, it))) return null;
      return others.some(isProse) ? FREE_TEXT : listOf(values);
    };
    const paths = [...found.keys()].filter((path) => !changesByItself(path)).sort();
    const fields = paths
      .slice(0, room)
      .map((path): [string, string | null] => [
        path,
        keptOf(path, [...(found.get(path) ?? [])].sort()),
      ]);
    if (paths.length > room) fields.push([MORE, null]);
    room -= Math.max(1, fields.length);
    const [alike = []] = groupsBySize(same, ({ args }) => canonicalJson(args));
    if (alike.length > 1) fields.push([REPEATS, String(alike.length)]);
    return [[tool, Object.fromEntries(fields)] as const];
  });
  return tools.length > 0 ? Object.fromEntries(tools) : undefined;
}

/** Null and an empty list are as good as no argument. */
function gather(value: unknown, path: string, found: Map<string, Set<string>>): void {
  if (path.length > LONGEST || path === '__proto__') return;
  if (Array.isArray(value)) for (const item of value) gather(item, `${path}[]`, found);
  else if (isObject(value)) {
    for (const [key, item] of Object.entries(value))
      gather(item, path ? `${path}.${key}` : key, found);
  } else if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
    lookUp(found, path, () => new Set()).add(String(value));
  }
}

function isTextOrTime(path: string, value: string): boolean {
  if (value === 'true' || value === 'false') return false;
  const name = path.replace(/[A-Z](?=[a-z])/g, '_$&').toLowerCase();
  const isText = TEXT_NAME.test(name) && !/^-?[\d.]+$/.test(value);
  return isText || TIME_NAME.test(name) || PART_OF_DATE.test(value);
}

function isProse(value: string): boolean {
  return (/\s/.test(value) && !QUANTITY.test(value)) || UNSPACED_PROSE.test(value);
}

/** The values of every `enum` in a schema, wherever it stands, so that `$ref` needs no following. */
function choicesIn(schema: JsonValue | undefined): string[] {
  if (Array.isArray(schema)) return schema.flatMap(choicesIn);
  if (!isObject(schema)) return [];
  const own = Array.isArray(schema.enum) ? schema.enum : [schema.const];
  return [
    ...own.filter((choice) => typeof choice === 'string'),
    ...Object.values(schema).flatMap(choicesIn),
  ];
}

function listOf(values: string[]): string {
  const text = values.join(', ') || '""';
  return text.length > LONGEST ? `${clip(text, LONGEST - 11)} (${hashOf(text).slice(0, 8)})` : text;
}
