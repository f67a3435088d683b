import { createReadStream, statSync } from 'node:fs';
import { codeOf, InputError, messageOf } from '../base/errors.ts';
import { MIB } from '../base/files.ts';
import { parseJson } from '../base/json.ts';

/** For one JSON value: a whole file, or a line of JSON Lines. */
const MAX_JSON_BYTES = 100 * MIB;
const TOO_LARGE = `is over the limit of ${MAX_JSON_BYTES / MIB} MiB for one piece of JSON. Export it as JSON Lines, which may be of any size, or in several files.`;
const NOT_TEXT = 'it is not UTF-8 text. Unpack it, or export it as JSON in UTF-8';
const NEWLINE = 10;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export type FileRecord = { line?: number } & (
  { value: unknown; size: number } | { problem: string }
);

/** A file's JSON values: one a line, one in all, or several that are each printed over many lines. */
export async function* readRecords(file: string): AsyncGenerator<FileRecord, void, void> {
  const size = sizeOf(file);
  if (await isJsonLines(file)) {
    let line = 0;
    for await (const bytes of linesOf(file)) {
      const text = textOf(bytes);
      line++;
      if (text === undefined) yield { line, problem: NOT_TEXT };
      else if (text.trim() !== '') yield parse(text, line);
    }
    return;
  }
  if (size > MAX_JSON_BYTES) throw new InputError({ file, message: `this file ${TOO_LARGE}` });
  const text = textOf(Buffer.concat(await createReadStream(file).toArray()));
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
    const stats = statSync(file);
    if (stats.isFile()) return stats.size;
    throw new Error(
      stats.isDirectory()
        ? 'it is a folder; name the files in it'
        : 'it is read twice, so save it as a file first',
    );
  } catch (cause) {
    const reason = codeOf(cause) === 'ENOENT' ? 'there is no such file' : messageOf(cause);
    throw new InputError({ file, message: `cannot be read: ${reason}.` }, { cause });
  }
}

/** By its first two lines, since a piece of a log may begin in mid-line. */
async function isJsonLines(file: string): Promise<boolean> {
  let seen = 0;
  for await (const bytes of linesOf(file)) {
    const text = textOf(bytes)?.trim();
    if (text === '') continue;
    if (text === '[' || text === '{') return false;
    if (text && /^[[{]/.test(text) && parseJson(text) !== undefined) return true;
    if (++seen === 2) break;
  }
  return false;
}

async function* linesOf(file: string): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let line = 1;
  try {
    for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1, line++) {
        const rest = chunk.subarray(start, end);
        yield held.length === 0 ? rest : Buffer.concat([...held, rest]);
        [held, heldBytes] = [[], 0];
      }
      held.push(chunk.subarray(start));
      heldBytes += chunk.length - start;
      if (heldBytes > MAX_JSON_BYTES) break;
    }
  } catch (cause) {
    throw new InputError({ file, message: `cannot be read: ${messageOf(cause)}` }, { cause });
  }
  if (heldBytes > MAX_JSON_BYTES)
    throw new InputError({ file, line, message: `this line ${TOO_LARGE}` });
  yield Buffer.concat(held);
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
    return { line, value: JSON.parse(text), size: text.length };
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
