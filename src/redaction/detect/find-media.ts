import type { Span } from '../spans.ts';

/** How PNG, JPEG, GIF, WebP and WAV, PDF, MP3, Ogg, FLAC, WebM and ZIP files begin in base64. */
const FILE_START = /^(?:iVBORw0KGg|\/9j\/|R0lGOD|UklGR|JVBERi0|SUQz|T2dnUw|ZkxhQw|GkXfo|UEsDB)/;
/** Raw audio and vectors have no such start, and are told by their length. */
const SHORTEST_RAW = 512;
/** Base64 is wrapped at this width for mail. */
const LINE = 76;

/** Drops what only looks like a key or a number, because it is some of the base64 of a file. */
export function outsideMedia<Kind>(text: string, spans: Span<Kind>[]): Span<Kind>[] {
  if (spans.length === 0) return spans;
  const media = findMedia(text);
  let at = 0;
  return spans
    .toSorted((a, b) => a.start - b.start)
    .filter(({ start, end }) => {
      while ((media[at]?.end ?? Infinity) <= start) at++;
      const run = media[at];
      // A span that starts with the run is a long token, found by the name before it.
      return !(run && run.start < start && end <= run.end);
    });
}

function findMedia(text: string): { start: number; end: number }[] {
  const media: { start: number; end: number }[] = [];
  let wrapped: { end: number } | undefined;
  for (const { 0: run, index: start } of text.matchAll(/[\w+/-]+/g)) {
    let file = wrapped && /^\r?\n$/.test(text.slice(wrapped.end, start)) ? wrapped : undefined;
    const end = start + run.length;
    if (file) file.end = end;
    else if (FILE_START.test(run) || text.endsWith(';base64,', start) || isRaw(run)) {
      media.push({ start, end });
      file = media.at(-1);
    }
    wrapped = run.length === LINE ? file : undefined;
  }
  return media;
}

/** A path or a list of keys mixes the two alphabets of base64. */
function isRaw(run: string): boolean {
  return run.length >= SHORTEST_RAW && !(/[+/]/.test(run) && /[-_]/.test(run));
}
