const WIDTH = 100;

/**
 * Indented JSON for people: what is small stays on one line, as does a list of numbers, such as an
 * embedding. Lists of texts always take a line each, so that git shows the one that changed.
 */
export function formatJson(value: unknown): string {
  return `${format(value, '')}\n`;
}

/** A value formatted once, for a file that is written often. `depth` is how far it will be nested. */
export class Formatted {
  readonly text: string;

  constructor(value: unknown, depth: number) {
    this.text = format(value, '  '.repeat(depth));
  }
}

function format(value: unknown, indent: string): string {
  if (value instanceof Formatted) return value.text;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  const inner = `${indent}  `;
  const block = (open: string, items: string[], close: string): string =>
    `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
  const fits = (line: string): boolean =>
    inner.length + line.length <= WIDTH && !line.includes('\n');

  if (Array.isArray(value)) {
    if (value.every((item) => typeof item === 'number')) return JSON.stringify(value);
    const items = value.map((item) => format(item, inner));
    const line = `[${items[0]}]`;
    return items.length === 1 && fits(line) ? line : block('[', items, ']');
  }
  const fields = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(key)}: ${format(item, inner)}`);
  if (fields.length === 0) return '{}';
  const line = `{ ${fields.join(', ')} }`;
  return fits(line) ? line : block('{', fields, '}');
}
