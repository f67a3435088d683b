import { patternSpans, type Span } from '../spans.ts';

/** How PNG, JPEG, GIF, WebP and WAV, PDF, MP3, Ogg, FLAC, WebM and ZIP files begin in base64. */
const FILE_START = 'iVBORw0KGg|/9j/|R0lGOD|UklGR|JVBERi0|SUQz|T2dnUw|ZkxhQw|GkXfo|UEsDB';
/** Perhaps wrapped, as for mail. */
const FILE = new RegExp(
  String.raw`(?:(?<=;base64,)|(?<![\w+/-])(?=${FILE_START}))(?:[\w+/-]{76}\r?\n)*[\w+/-]+`,
  'g',
);
/** Raw audio and vectors have no such start. A path or a list of keys mixes the two alphabets. */
const LONG_RUN = /(?<![\w+/-])(?:[A-Za-z\d+/]{512}[A-Za-z\d+/]*|[\w-]{512}[\w-]*)(?![\w+/-])/g;

/** Drops what only looks like a key or a number, because it is some of the base64 of a file. */
export function outsideMedia<Kind>(text: string, spans: Span<Kind>[]): Span<Kind>[] {
  if (spans.length === 0) return spans;
  const media = [FILE, LONG_RUN].flatMap((pattern) => patternSpans(text, pattern, null));
  // A span that starts with the run is a long token, found by the name before it.
  return spans.filter(
    ({ start, end }) => !media.some((run) => run.start < start && end <= run.end),
  );
}
