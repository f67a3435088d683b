import {
  accessSync,
  closeSync,
  constants,
  openSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import { sum } from '../base/collections.ts';
import { codeOf, InputError, messageOf } from '../base/errors.ts';
import { MIB } from '../base/files.ts';
import { parseJson } from '../base/json.ts';

/** For one JSON value: a whole file, or a line of JSON Lines. */
const MAX_JSON_BYTES = 100 * MIB;
const TOO_LARGE = `is over the limit of ${MAX_JSON_BYTES / MIB} MiB for one piece of JSON. Export it as JSON Lines, which may be of any size, or in several files.`;
const NOT_TEXT = 'it is not UTF-8 text. Unpack it, or export it as JSON in UTF-8';
const NEWLINE = 10;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export type FileRecord = { line?: number } & ({ value: unknown } | { problem: string });

/** A file's JSON values: one a line, one in all, or several that are each printed over many lines. */
export function* readRecords(file: string): Generator<FileRecord, void, void> {
  const size = sizeOf(file);
  if (isJsonLines(file)) {
    let line = 0;
    for (const bytes of linesOf(file)) {
      const text = textOf(bytes);
      line++;
      if (text === undefined) yield { line, problem: NOT_TEXT };
      else if (text.trim() !== '') yield parse(text, line);
    }
    return;
  }
  if (size > MAX_JSON_BYTES) throw new InputError({ file, message: `this file ${TOO_LARGE}` });
  const text = textOf(readFileSync(file));
  if (text === undefined) return yield { problem: NOT_TEXT };
  if (text.trim() === '') return yield { problem: 'it is empty' };
  // OpenTelemetry's console exporter for Python prints one span after another.
  let line = 1;
  const pieces = text.split(/(?<=\n\}\r?\n)(?=\s*\{)/);
  for (const piece of pieces) {
    yield parse(piece, pieces.length > 1 ? line : undefined);
    if (pieces.length > 1) line += piece.split('\n').length - 1;
  }
}

function sizeOf(file: string): number {
  try {
    accessSync(file, constants.R_OK);
    const stats = statSync(file);
    if (stats.isFile()) return stats.size;
    throw new Error(
      stats.isDirectory()
        ? 'it is a folder; name the files in it'
        : 'it is a pipe or a device; save it as a file first',
    );
  } catch (cause) {
    const reason = codeOf(cause) === 'ENOENT' ? 'there is no such file' : messageOf(cause);
    throw new InputError({ file, message: `cannot be read: ${reason}.` }, { cause });
  }
}

/** By its first two lines, since a piece of a log may begin in mid-line. */
function isJsonLines(file: string): boolean {
  let seen = 0;
  for (const bytes of linesOf(file)) {
    const text = textOf(bytes)?.trim();
    if (text === '') continue;
    if (text === '[' || text === '{') return false;
    if (text && /^[[{]/.test(text) && parseJson(text) !== undefined) return true;
    if (++seen === 2) break;
  }
  return false;
}

/** Each line lasts only until the next is asked for, since one buffer serves the whole file. */
function* linesOf(file: string): Generator<Buffer> {
  const buffer = Buffer.alloc(MIB);
  const handle = openSync(file, 'r');
  let held: Buffer[] = [];
  let line = 1;
  try {
    for (let length; (length = readSync(handle, buffer)) > 0;) {
      const chunk = buffer.subarray(0, length);
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1, line++) {
        const rest = chunk.subarray(start, end);
        yield held.length === 0 ? rest : Buffer.concat([...held, rest]);
        held = [];
      }
      held.push(Buffer.from(chunk.subarray(start)));
      if (sum(held, (part) => part.length) > MAX_JSON_BYTES) {
        throw new InputError({ file, line, message: `this line ${TOO_LARGE}` });
      }
    }
    yield Buffer.concat(held);
  } finally {
    closeSync(handle);
  }
}

function textOf(bytes: Buffer): string | undefined {
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

function parse(text: string, line: number | undefined): FileRecord {
  try {
    return { line, value: JSON.parse(text) };
  } catch (cause) {
    // The parser's message may quote the text, secrets and all, so only its position is passed on.
    const position = /at position (\d+)/.exec(messageOf(cause))?.[1];
    const below = text.slice(0, Number(position)).split('\n').length - 1;
    return {
      line: position === undefined ? line : (line ?? 1) + below,
      problem: 'it is not JSON, or is cut off. Export it again, as JSON or JSON Lines',
    };
  }
}
