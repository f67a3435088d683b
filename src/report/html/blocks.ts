import { escapeMarkup, hunkMarkup, preformatted } from '../markup.ts';
import { type Block, placeText, type Span, type Status } from '../wording/blocks.ts';

export function spansHtml(spans: readonly Span[]): string {
  const parts = spans.map((span) => {
    if (typeof span === 'string') return escapeMarkup(span);
    return 'code' in span
      ? `<code>${escapeMarkup(span.code)}</code>`
      : `<span class="place">${escapeMarkup(placeText(span.place))}</span>`;
  });
  return parts.join('');
}

function blockHtml(block: Block): string {
  switch (block.kind) {
    case 'line':
      return `<p>${spansHtml(block.spans)}</p>`;
    case 'point':
      return `<div class="point"><p>${spansHtml(block.spans)}</p>${blocksHtml(block.blocks)}</div>`;
    case 'excerpt':
      return preformatted(block.text);
    case 'diff':
      return hunkMarkup(block.hunk);
  }
}

export function blocksHtml(blocks: readonly Block[]): string {
  return blocks.map(blockHtml).join('');
}

/** An address that the page's script reads. Its values are encoded, so they are safe in an attribute. */
export function linkTo(state: Record<string, string>, html: string): string {
  return `<a href="#${escapeMarkup(String(new URLSearchParams(state)))}">${html}</a>`;
}

/** Lets JSON, which has no spaces, wrap between its fields and not inside a number. */
export function wrappable(html: string): string {
  return html.replace(/(?<=,)(?=&quot;|\{)|(?<=&quot;:)(?! )/g, '<wbr>');
}

export function badge({ label, tone }: Status): string {
  return `<span class="badge ${tone}">${escapeMarkup(label)}</span>`;
}
