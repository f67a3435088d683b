import Papa from 'papaparse';
import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import { foldText } from '../../checks/text/find-keyword.ts';
import { checkRowCount, MAX_CONTRACTS } from '../limits.ts';
import type { Problems } from '../problems.ts';
import { type MapNode, type SpecNode, textNode } from '../yaml/node.ts';

/** With a space too, as people type them: a quote opens a cell only straight after the separator. */
const SEPARATORS = [', ', ',', '; ', ';', '\t', '|'];

/** How far down to look for a header that is not at the top. */
const TITLE_LINES = 20;

interface CsvRow {
  line: number;
  cells: string[];
  /** A quote in it is not closed where it should be. */
  broken: boolean;
}

interface CsvTable {
  separator: string;
  header: CsvRow;
  rows: CsvRow[];
}

/** The rows under the header. `wanted` are the columns in use, which can settle the separator. */
export function parseCsv(
  text: string,
  file: string,
  wanted: readonly string[],
  problems: Problems,
): MapNode[] {
  const source = text.replace(/\r\n?/g, '\n');
  // Excel's own way to name the separator. Its line is blanked, so that the others keep their numbers.
  const [declaration = '', declared] = /^"?sep=(.)"?\1*(?=\n)/i.exec(source) ?? [];
  const body = source.slice(declaration.length);
  const table = declared === undefined ? guessTable(body, file, wanted) : readTable(body, declared);
  if (!table) return [];
  checkRowCount(table.rows.length, file);

  const names = columnNames(table.header.cells, wanted);
  if (wanted.some((name) => !names.includes(name))) refuseTitle(body, file, table.header, wanted);
  const twice = names.find((name, at) => name !== '' && names.indexOf(name) !== at);
  if (twice !== undefined) {
    throw new InputError({
      file,
      line: table.header.line,
      message: `the column "${twice}" is there twice. Rename one.`,
    });
  }
  return table.rows.flatMap((row) => {
    const place = { file, line: row.line };
    const problem = problemIn(row, table);
    if (problem !== undefined) {
      problems.add(place, problem);
      return [];
    }
    if (swallowsRows(row, table)) {
      problems.warn(
        place,
        'a quote in this row is closed only on a later line, which makes one row of several. If the quote is part of the text, put the cell in quotes and write it as "".',
      );
    }
    const entries = new Map<string, SpecNode>();
    for (const [at, name] of names.entries()) {
      if (name !== '')
        entries.set(name, { ...textNode(row.cells[at] ?? '', place), untyped: true });
    }
    return { kind: 'map', ...place, entries };
  });
}

/** A header `Order` answers to `{{order}}`, unless there is a column of just that name. */
function columnNames(cells: readonly string[], wanted: readonly string[]): string[] {
  const names = cells.map((name) => name.normalize('NFC'));
  const unmet = wanted.filter((name) => !names.includes(name));
  return names.map((name) =>
    wanted.includes(name)
      ? name
      : (unmet.find((column) => foldText(column) === foldText(name)) ?? name),
  );
}

function refuseTitle(text: string, file: string, first: CsvRow, wanted: readonly string[]): void {
  const cellsOf = (line: string): string[] => line.split(/[,;\t|"]/).map((cell) => cell.trim());
  const candidates = text.split('\n', TITLE_LINES).map(cellsOf);
  const line = 1 + candidates.findIndex((cells) => hasColumns(cells, wanted));
  if (line <= first.line) return;
  const message = `the first row must name the columns, but the header seems to be on line ${line}. Remove the rows above it.`;
  throw new InputError({ file, line: first.line, message });
}

function hasColumns(cells: readonly string[], wanted: readonly string[]): boolean {
  const names = columnNames(cells, wanted);
  return wanted.every((name) => names.includes(name));
}

function guessTable(text: string, file: string, wanted: readonly string[]): CsvTable | undefined {
  const [firstLine = ''] = /^.*[^\s,;|"].*$/m.exec(text) ?? [];
  const tables = SEPARATORS.filter((separator) => firstLine.includes(separator))
    .flatMap((separator) => readTable(text, separator) ?? [])
    .filter(({ header }) => header.cells.length > 1);
  const isComplete = ({ header }: CsvTable): boolean => hasColumns(header.cells, wanted);
  const isRegular = (table: CsvTable): boolean => table.rows.every((row) => !problemIn(row, table));

  const fitting = prefer(prefer(tables, isComplete), isRegular);
  const [best] = fitting;
  if (!best) return readTable(text, ',');
  const rival = fitting.find(({ separator }) => separator[0] !== best.separator[0]);
  if (!rival) return best;
  const [one, other] = [best, rival].map(({ separator }) => JSON.stringify(separator[0]));
  throw new InputError({
    file,
    line: best.header.line,
    message: `the separator could be ${one} or ${other}. Say which with a first line such as sep=${rival.separator[0]}`,
  });
}

function prefer<T>(items: T[], isBetter: (item: T) => boolean): T[] {
  const better = items.length > 1 ? items.filter(isBetter) : items;
  return better.length > 0 ? better : items;
}

function readTable(text: string, separator: string): CsvTable | undefined {
  const lines: CsvRow[] = [];
  let line = 1;
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: '\n',
    // The fast mode splits the whole text before the first step.
    fastMode: false,
    step({ data: raw, errors }, parser) {
      const cells = raw.map((cell) => cell.trim());
      if (cells.some((cell) => cell !== '')) lines.push({ line, cells, broken: errors.length > 0 });
      line += raw.join('').split('\n').length;
      // The header, and one row too many.
      if (lines.length > MAX_CONTRACTS + 1) parser.abort();
    },
  });
  const [header] = lines;
  return header && { separator, header, rows: lines.slice(1) };
}

function problemIn({ cells, broken }: CsvRow, { header, separator }: CsvTable): string | undefined {
  if (broken) return 'a quote in this row is not closed. Inside a quoted cell, write " as "".';
  if (header.cells.every((name, at) => name === cells[at]))
    return 'this row repeats the header. Remove it.';

  const width = header.cells.findLastIndex((name) => name !== '') + 1;
  const counts = `this row has ${plural(cells.length, 'cell')}, but the header on line ${header.line} names ${plural(width, 'column')}`;
  if (cells.length < width) {
    return `${counts}. Add a ${JSON.stringify(separator[0])} for each empty cell, or remove the row if it is a note.`;
  }
  if (cells.slice(width).some((cell) => cell !== '')) {
    return `${counts}. Put a cell that holds ${JSON.stringify(separator[0])} in quotes, and leave no title above the header.`;
  }
  return undefined;
}

/** Whether each line of a row that spans several would be a whole row by itself. */
function swallowsRows({ cells }: CsvRow, { header, separator }: CsvTable): boolean {
  const spanning = (cell: string): boolean => cell.includes('\n');
  if (!cells.some(spanning)) return false;
  // With one column any line would, so go by a closing quote that reads as inches.
  if (header.cells.length === 1) return /\d$/.test(cells[0] ?? '');
  return cells
    .map((cell) => (spanning(cell) ? cell : 'cell'))
    .join(separator)
    .split(/\n+/)
    .every((line) => line.split(separator).length === header.cells.length);
}
