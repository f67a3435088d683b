import { extname, resolve } from 'node:path';
import { InputError, messageOf } from '../../base/errors.ts';
import { displayPath, readText } from '../../base/files.ts';
import type { Place } from '../../types/contract.ts';
import { checkRowCount, MAX_FILE_BYTES } from '../limits.ts';
import type { Problems } from '../problems.ts';
import { casesSchema } from '../schema/contract-schema.ts';
import type { Reader } from '../schema/reader.ts';
import { losesDigits, mapEntries, type MapNode, type SpecNode } from '../yaml/node.ts';
import { parseYaml } from '../yaml/parse-yaml.ts';

export interface Folders {
  /** What files are shown relative to. */
  cwd: string;
  /** The spec's folder, which every path in the suite is relative to. */
  dir: string;
}

/** The rows of `cases`; none when they could not be read, which is then among the problems. */
export async function readCases(
  cases: SpecNode,
  wanted: readonly string[],
  folders: Folders,
  reader: Reader,
): Promise<MapNode[]> {
  const isPath = cases.kind === 'scalar' && typeof cases.value === 'string';
  if (!isPath && (cases.kind !== 'list' || cases.items.length === 0)) {
    reader.mismatch(cases, 'cases', casesSchema);
    return [];
  }
  if (isPath) reader.caseFiles.add(resolve(folders.dir, cases.text));
  try {
    const rows =
      cases.kind === 'list'
        ? cases.items
        : await readFile(cases.text, cases, wanted, folders, reader.problems);
    return rows.flatMap((row) => {
      if (row.kind === 'map' && row.entries.size > 0) return keepDigits(row) as MapNode;
      reader.mismatch(
        row,
        'this row of cases',
        'a mapping of columns to values, such as {"city": "Paris"}',
      );
      return [];
    });
  } catch (thrown) {
    reader.problems.absorb(thrown);
    return [];
  }
}

async function readFile(
  path: string,
  at: Place,
  wanted: readonly string[],
  folders: Folders,
  problems: Problems,
): Promise<SpecNode[]> {
  const refuse = (message: string): InputError =>
    new InputError({ file: at.file, line: at.line, message });
  const format = extname(path).toLowerCase();
  if (!['.csv', '.tsv', '.json', '.jsonl', '.ndjson'].includes(format)) {
    throw refuse(
      `cases names ${path}; expected a file that ends in .csv, .tsv, .json or .jsonl. Save a spreadsheet as CSV.`,
    );
  }
  const file = displayPath(resolve(folders.dir, path), folders.cwd);
  const text = readText(resolve(folders.dir, path), MAX_FILE_BYTES);
  if (text === null)
    throw refuse(`cases names ${file}, which does not exist. Paths are relative to the spec file.`);

  let rows: SpecNode[];
  if (format === '.csv' || format === '.tsv') {
    rows = (await import('./parse-csv.ts')).parseCsv(text, file, wanted, problems);
  } else if (format === '.json') rows = parseJsonList(text, file, problems);
  else rows = parseJsonLines(text, file, problems);
  if (rows.length === 0)
    throw refuse(`${file} has no row that can be used, so nothing would be tested. Add one.`);
  return rows;
}

function parseJsonList(text: string, file: string, problems: Problems): SpecNode[] {
  if (text.trim() === '') return [];
  const place = { file, line: 1 };
  const list = parseJsonNode(text, place, 'For one object a line, name the file .jsonl.', problems);
  if (list?.kind === 'list') return list.items;
  throw new InputError({
    ...place,
    message: 'expected a list of rows, such as [{"city": "Paris"}].',
  });
}

function parseJsonLines(text: string, file: string, problems: Problems): SpecNode[] {
  const advice = 'Each line must be one whole object.';
  const lines = text.split(/\r\n?|\n/);
  checkRowCount(lines.filter((line) => line.trim() !== '').length, file);
  return lines.flatMap((line, at) => {
    if (line.trim() === '') return [];
    return parseJsonNode(line, { file, line: at + 1 }, advice, problems) ?? [];
  });
}

/** JSON is YAML, whose reader keeps lines and the spelling of numbers, and sees a key set twice. */
function parseJsonNode(
  text: string,
  start: Place,
  advice: string,
  problems: Problems,
): SpecNode | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    const reason = messageOf(cause).replace(/ at position .*| is not valid JSON$/s, '');
    // For some mistakes the parser gives no position, and quotes the text round them instead.
    const [, position] = /at position (\d+)/.exec(messageOf(cause)) ?? [];
    const linesBefore = text.slice(0, Number(position ?? Infinity)).split('\n').length - 1;
    const line = position === undefined && linesBefore > 0 ? undefined : start.line + linesBefore;
    const message = `this is not valid JSON: ${reason.replace(/\s+/g, ' ')}. JSON has no comments, NaN or trailing commas. ${advice}`;
    throw new InputError({ file: start.file, line, message }, { cause });
  }
  if (Array.isArray(value)) checkRowCount(value.length, start.file);
  return parseYaml(text.replaceAll('\t', ' '), start, problems);
}

function keepDigits(node: SpecNode): SpecNode {
  if (node.kind === 'list') return { ...node, items: node.items.map(keepDigits) };
  if (node.kind === 'map') return mapEntries(node, (_key, item) => keepDigits(item));
  if (node.value === null) return { ...node, text: '' };
  return losesDigits(node) ? { ...node, value: node.text, untyped: true } : node;
}
