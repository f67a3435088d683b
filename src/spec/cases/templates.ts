import { lookUp } from '../../base/collections.ts';
import { spelledValue } from '../../checks/match-args.ts';
import { VALUE_SIZE } from '../limits.ts';
import {
  childOf,
  type Located,
  type MapNode,
  nodeOf,
  placeOf,
  type SpecNode,
  textNode,
} from '../yaml/node.ts';
import { valueOf } from '../yaml/node-value.ts';

const LITERAL_BRACES = '"{{"';
const TEMPLATE_VARIABLE = /\{\{("\{\{"|[^{}\n]+)\}\}/g;

interface Use {
  column: string;
  at: Located;
}

const knownUses = new WeakMap<SpecNode, Use[]>();

function columnOf(written: string): string {
  return written.trim().normalize('NFC');
}

/** Remembered, since every row asks again. */
function variablesIn(node: SpecNode): Use[] {
  const inText = (text: string, at: Located): Use[] =>
    [...text.matchAll(TEMPLATE_VARIABLE)].map(([, written = '']) => ({
      column: columnOf(written),
      at,
    }));
  return lookUp(knownUses, node, () => {
    if (node.kind === 'scalar') return inText(node.text, node);
    if (node.kind === 'list') return node.items.flatMap(variablesIn);
    return [...node.entries].flatMap(([key, item]) => [...inText(key, item), ...variablesIn(item)]);
  });
}

/** Each `{{column}}` in a node, in order. */
export function columnsUsed(node: SpecNode | undefined): Use[] {
  return node ? variablesIn(node).filter(({ column }) => column !== LITERAL_BRACES) : [];
}

/** The cell of that column, or else the value at a path into one, such as `input[0].content`. */
export function cellOf(row: MapNode, column: string): SpecNode | undefined {
  return row.entries.get(column) ?? stepsOf(column).reduce<SpecNode | undefined>(stepInto, row);
}

export function stepsOf(path: string): string[] {
  return path.match(/[^.[\]'"]+/g) ?? [path];
}

function stepInto(node: SpecNode | undefined, key: string): SpecNode | undefined {
  if (node?.kind === 'list') return /^-?\d+$/.test(key) ? node.items.at(Number(key)) : undefined;
  // A CSV cell may hold JSON.
  const spelled = node?.kind === 'scalar' && node.untyped && spelledValue(node.text);
  return node && typeof spelled === 'object' && spelled !== null
    ? stepInto(nodeOf(spelled, placeOf(node)), key)
    : childOf(node, key);
}

export function cellText(cell: SpecNode): string {
  return cell.kind === 'scalar' ? cell.text : JSON.stringify(valueOf(cell));
}

interface Filling {
  row: MapNode;
  /** Told the size of all that is made, so that it can stop a suite that grows too large. */
  spend: (size: number) => void;
}

/**
 * A copy with the row filled in. A variable that is a whole value takes its cell's type. One
 * that names no column stays as it is, and what a cell holds is never filled in again.
 */
export function fill(node: SpecNode, filling: Filling, key = '', inSchema = false): SpecNode {
  const uses = variablesIn(node);
  if (uses.length === 0) return node;
  const { row, spend } = filling;
  const place = { file: node.file, line: node.line, row: `${row.file}:${row.line}` };

  if (node.kind === 'list') {
    spend(node.items.length * VALUE_SIZE);
    const items = node.items.map((item) => fill(item, filling, '', inSchema));
    return { ...node, ...place, items };
  }
  if (node.kind === 'map') {
    spend(node.entries.size * VALUE_SIZE);
    const entries = [...node.entries].map(([name, item]): [string, SpecNode] => [
      fillText(name, filling, false),
      fill(item, filling, name, inSchema || name === 'must_match_schema'),
    ]);
    return { ...node, ...place, entries: new Map(entries) };
  }

  const [, whole] = /^\{\{([^{}]+)\}\}$/.exec(node.text) ?? [];
  const cell = whole === undefined ? undefined : cellOf(row, columnOf(whole));
  if (cell) return { ...cell, ...place };
  const isPattern =
    ['must_match', 'must_not_match', '$match'].includes(key) || (inSchema && key === 'pattern');
  return textNode(fillText(node.text, filling, isPattern), place);
}

function fillText(text: string, { row, spend }: Filling, isPattern: boolean): string {
  spend(text.length);
  return text.replace(TEMPLATE_VARIABLE, (variable, written: string) => {
    const cell = cellOf(row, columnOf(written));
    const filled = cell ? cellText(cell) : written === LITERAL_BRACES ? '{{' : undefined;
    if (filled === undefined) return variable;
    spend(filled.length);
    return isPattern ? escapeRegExp(filled) : filled;
  });
}

/** `\-` is an error under the `u` flag, so a hyphen goes by its code. */
function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replaceAll('-', '\\x2d');
}
