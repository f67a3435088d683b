// Writes YAML as a person would, with an assertion to a line. Any text stays text.
import { unicodeEscape } from '../../base/format.ts';
import { isObject } from '../../base/json.ts';

/** Controls, line and direction marks, and half characters. */
const UNSEEN = /[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069\uFEFF\uFFFE\uFFFF]/gu;
const WORD = /^\p{L}[\p{L}\p{N}_./-]*(?: [\p{L}\p{N}_./-]+)*$|^\d+s$/u;
const SENTENCE = /^\p{L}(?:[^:#]*[^\s:#])?$/u;
const KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n)$/i;

/** A value on one line. */
export function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (isObject(value))
    return `{ ${Object.entries(value)
      .map(([key, item]) => `${flow(key)}: ${flow(item)}`)
      .join(', ')} }`;
  if (typeof value === 'string' && WORD.test(value) && !KEYWORD.test(value)) return value;
  return JSON.stringify(value).replace(UNSEEN, unicodeEscape);
}

/** The lines of `key: text`. */
export function textEntry(key: string, text: string): string[] {
  const lines = text.split('\n');
  const isVisible = lines.every((line) => line.search(UNSEEN) === -1 && line === line.trimEnd());
  if (isVisible && lines.length > 1 && text === text.trim())
    return [`${key}: |-`, ...indented(lines)];
  const isPlain = isVisible && lines.length === 1 && SENTENCE.test(text) && !KEYWORD.test(text);
  return [`${key}: ${isPlain ? text : flow(text)}`];
}

export function comment(text: string): string {
  return `# ${text.replace(UNSEEN, ' ')}`;
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** The lines of `key:` and its list; none for an empty list. */
export function listEntry(key: string, items: readonly string[][]): string[] {
  return items.length === 0 ? [] : [`${key}:`, ...indented(items.flatMap(listItem))];
}

export function listItem([first, ...rest]: readonly string[]): string[] {
  return [`- ${first}`, ...indented(rest)];
}
