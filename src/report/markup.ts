import type { Hunk } from '../matching/explain/word-diff.ts';
import { printable } from './plain-text.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Untrusted text for HTML or XML 1.0: an element's content, or an attribute in double quotes. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

export function preformatted(text: string): string {
  return `<pre>${escapeMarkup(text)}</pre>`;
}

export function hunkMarkup({ before, removed, added, after }: Hunk): string {
  const side = (tag: string, change: string): string =>
    escapeMarkup(before) +
    (change && `<${tag}><b>${escapeMarkup(change)}</b></${tag}>`) +
    escapeMarkup(after);
  return `<pre>was: ${side('del', removed)}\nnow: ${side('ins', added)}</pre>`;
}
