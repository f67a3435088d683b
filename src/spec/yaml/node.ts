import { isObject } from '../../base/json.ts';
import type { Place } from '../../types/contract.ts';
import type { JsonPrimitive } from '../../types/json.ts';
import { isLongNumber } from '../../wire/exact-numbers.ts';

/** For the value of a key, the line is the key's. */
export interface Located extends Place {
  /** The row of `cases` that was filled in here, such as `rows.csv:3`. */
  row?: string;
}

export interface ScalarNode extends Located {
  kind: 'scalar';
  value: JsonPrimitive;
  /** As written: `1.10` where the value is 1.1. */
  text: string;
  /** Text that may stand for another type, as every CSV cell does. */
  untyped?: true;
}

export interface ListNode extends Located {
  kind: 'list';
  items: SpecNode[];
}

export interface MapNode extends Located {
  kind: 'map';
  entries: Map<string, SpecNode>;
}

/** A value that knows where it was written. Nodes are shared, so none is changed once it is built. */
export type SpecNode = ScalarNode | ListNode | MapNode;

export function textNode(text: string, { file, line, row }: Located): ScalarNode {
  return { kind: 'scalar', file, line, row, value: text, text };
}

export function nodeOf(value: unknown, place: Place): SpecNode {
  if (Array.isArray(value)) {
    return { kind: 'list', ...place, items: value.map((item) => nodeOf(item, place)) };
  }
  if (isObject(value) && !(value instanceof RegExp)) {
    const entries = Object.entries(value)
      .filter(([, item]) => item !== undefined)
      .map(([key, item]) => [key, nodeOf(item, place)] as const);
    return { kind: 'map', ...place, entries: new Map(entries) };
  }
  if (value === null || value === undefined) return { ...textNode('', place), value: null };
  const node = textNode((value as string | number | boolean | RegExp).toString(), place);
  return typeof value === 'number' || typeof value === 'boolean' ? { ...node, value } : node;
}

export function childOf(node: SpecNode | undefined, key: PropertyKey): SpecNode | undefined {
  if (node?.kind === 'map') return node.entries.get(String(key));
  return node?.kind === 'list' ? node.items[Number(key)] : undefined;
}

export function childrenOf(node: SpecNode): SpecNode[] {
  if (node.kind === 'scalar') return [];
  return node.kind === 'list' ? node.items : [...node.entries.values()];
}

export function scalarsIn(node: SpecNode): ScalarNode[] {
  return node.kind === 'scalar' ? [node] : childrenOf(node).flatMap(scalarsIn);
}

/** As numbers, `007` loses its zeros and a long id its last digits. */
export function losesDigits({ value, text }: ScalarNode): boolean {
  return typeof value === 'number' && /^\+?\d+$/.test(text) && String(value) !== text;
}

/** The node with each whole number that JavaScript would round as text, made from its digits. */
export function mapLongNumbers(node: SpecNode, toText = (digits: string) => digits): SpecNode {
  if (node.kind === 'map') return mapEntries(node, (_key, item) => mapLongNumbers(item, toText));
  if (node.kind === 'list') {
    return { ...node, items: node.items.map((item) => mapLongNumbers(item, toText)) };
  }
  return isLong(node) ? textNode(toText(node.text), node) : node;
}

export function isLong({ value, text }: ScalarNode): boolean {
  return typeof value === 'number' && isLongNumber(text);
}

export function keepEntries(
  node: MapNode,
  keep: (key: string, value: SpecNode) => boolean,
): MapNode {
  return { ...node, entries: new Map([...node.entries].filter((entry) => keep(...entry))) };
}

export function mapEntries(node: MapNode, to: (key: string, value: SpecNode) => SpecNode): MapNode {
  return { ...node, entries: new Map([...node.entries].map(([key, it]) => [key, to(key, it)])) };
}

export function placeOf({ file, line }: Place): Place {
  return { file, line };
}
