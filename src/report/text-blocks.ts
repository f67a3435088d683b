import picocolors from 'picocolors';
import type { Hunk } from '../matching/explain/word-diff.ts';
import { defuseCommands, oneLine, printable } from './plain-text.ts';
import { type Block, placeText, type Span } from './wording/blocks.ts';

export interface Style {
  color: boolean;
}

export type Colors = ReturnType<typeof picocolors.createColors>;

const COLORED = picocolors.createColors(true);
const PLAIN = picocolors.createColors(false);

export function colorsFor({ color }: Style): Colors {
  return color ? COLORED : PLAIN;
}

export function indent(lines: readonly string[], by = '  '): string[] {
  return lines.map((text) => (text === '' ? '' : by + text));
}

function spansText(spans: readonly Span[], colors: Colors): string {
  const texts = spans.map((span) => {
    if (typeof span === 'string') return oneLine(span);
    return 'code' in span ? colors.cyan(oneLine(span.code)) : oneLine(placeText(span.place));
  });
  return texts.join('');
}

/** The marks are those of `git diff --word-diff`, so that a log without colour loses nothing. */
function hunkLines({ before, removed, added, after }: Hunk, colors: Colors): string[] {
  const side = (label: string, change: string): string =>
    colors.dim(label) + printable(before) + change + printable(after);
  return [
    side('was: ', removed && colors.red(`[-${printable(removed)}-]`)),
    side('now: ', added && colors.green(`{+${printable(added)}+}`)),
  ];
}

export function blockLines(blocks: readonly Block[], colors: Colors): string[] {
  return blocks.flatMap((block) => {
    switch (block.kind) {
      case 'line':
        return [spansText(block.spans, colors)];
      case 'point':
        return [`- ${spansText(block.spans, colors)}`, ...indent(blockLines(block.blocks, colors))];
      case 'excerpt':
        return indent(printable(block.text).split('\n'), colors.dim('| '));
      case 'diff':
        return hunkLines(block.hunk, colors);
    }
  });
}

/** Blocks as lines without colour, safe in a CI log. */
export function blocksText(blocks: readonly Block[]): string {
  return defuseCommands(blockLines(blocks, PLAIN).join('\n'));
}
