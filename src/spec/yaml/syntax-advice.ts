import type { YAMLException } from 'js-yaml';

/** The likeliest way out of a YAML syntax error, which the parser often notices a line late. */
export function syntaxAdvice({ reason, mark }: YAMLException, source: string): string {
  const line = mark?.line ?? 0;
  const nearby = source
    .split('\n', line + 1)
    .slice(-2)
    .join('\n');
  if (/escape|hexadecimal/.test(reason)) return 'Use single quotes round text with a backslash.';
  if (/\btab\b/.test(reason)) return 'Indent with spaces.';
  if (/^(<{7}|>{7}) /m.test(source)) return 'Resolve the merge conflict in this file.';
  if (/^```/m.test(nearby)) return 'Remove the ``` lines of the Markdown fence.';
  if (/[\u00A0\u3000：]/.test(nearby)) {
    return 'Here or just above is a no-break or full-width space or colon. Type a plain one.';
  }
  return 'Check the indentation and the quotes here and just above, and quote text that holds ": ".';
}

const CUT = /(?<comment> #[\w-]*\d[\w-]*)|(?<=\d),\d{3}\b/y;

/**
 * For unquoted text that ends at `end`, and was meant to go on. Of `order #1001` YAML keeps `order`,
 * and of `[$1,250]` it makes `$1` and `250`: keywords that are found far too easily.
 */
export function cutAdvice(source: string, end: number): string | undefined {
  CUT.lastIndex = end;
  const rest = CUT.exec(source);
  if (!rest) return undefined;
  const start = rest.groups?.comment === undefined ? 'another item' : 'a comment';
  return `YAML takes "${rest[0].trim()}" for the start of ${start}. If it is part of the text, put the text in quotes.`;
}
