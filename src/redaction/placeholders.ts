import { type HiddenKind, patternSpans, replaceSpans, type Span } from './spans.ts';

const PREFIX = '[REDACTED';
const PLACEHOLDER = /\[REDACTED(?:_(?:SECRET|EMAIL|PHONE|VALUE)(?:_\d{1,9})?)?\]/g;
const NUMBERED = /^\[REDACTED_(SECRET|EMAIL|PHONE|VALUE)_\d+\]$/;

/** Follows a placeholder that stands for a JSON number, so that a number comes back. */
export const NUMBER_MARK = ' (number)';

/** What people are shown in place of a value. */
export function maskOf(kind: HiddenKind): string {
  return kind === 'email' || kind === 'phone' ? `${PREFIX}_${kind.toUpperCase()}]` : `${PREFIX}]`;
}

/** Masks and numbered placeholders alike. */
export function findPlaceholders(text: string): Span<'placeholder'>[] {
  return text.includes(PREFIX) ? patternSpans(text, PLACEHOLDER, 'placeholder') : [];
}

/** The text with masks in place of its numbered placeholders. */
export function withMasks(text: string): string {
  return replaceSpans(text, findPlaceholders(text), (placeholder) => {
    const kind = placeholderKind(placeholder);
    return kind === undefined ? placeholder : maskOf(kind);
  });
}

/** Undefined for any text but a numbered placeholder. */
export function placeholderKind(text: string): HiddenKind | undefined {
  return NUMBERED.exec(text)?.[1]?.toLowerCase() as HiddenKind | undefined;
}

/** The placeholder in the text that stands for a redacted number; undefined for other text. */
export function numberPlaceholder(text: string): string | undefined {
  return text.startsWith(PREFIX) && text.endsWith(NUMBER_MARK)
    ? text.slice(0, -NUMBER_MARK.length)
    : undefined;
}

/** Gives each value one placeholder, such as `[REDACTED_EMAIL_2]`, and none that is `taken`. */
export function createNumbering(
  taken: ReadonlySet<string>,
): (value: string, kind: HiddenKind) => string {
  const placeholders = new Map<string, string>();
  const counts = { secret: 0, email: 0, phone: 0, value: 0 };
  return (value, kind) => {
    let placeholder = placeholders.get(value);
    while (placeholder === undefined || taken.has(placeholder)) {
      placeholder = `${PREFIX}_${kind.toUpperCase()}_${++counts[kind]}]`;
    }
    placeholders.set(value, placeholder);
    return placeholder;
  };
}
