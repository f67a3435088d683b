import { clip } from '../base/format.ts';

const MAX_LENGTH = 120;

/** A digit marks a number or an id, and so does a prefix before a long run of letters. */
const CHANGING_WORD = /\d|^[a-z]+[_-](?=[a-z]*[A-Z])[A-Za-z]{16,}$/;

/** An error's first line with its numbers and ids as `#`, so that errors with one cause are one kind. */
export function errorKind(error: string): string {
  const [firstLine = ''] = clip(error.trim(), 1000).split(/[\r\n]/);
  const kind = firstLine
    .replace(/[\w-]+/g, (word) => (CHANGING_WORD.test(word) ? '#' : word))
    .replace(/#(?:[.,:/+]#)+/g, '#')
    .replace(/\s+/g, ' ');
  return clip(kind.trim(), MAX_LENGTH);
}
