import {
  type AliasEvent,
  CORE_SCHEMA,
  type Event,
  EVENT_ID,
  getScalarValue,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from 'js-yaml';
import { InputError } from '../../base/errors.ts';
import { MIB } from '../../base/files.ts';
import type { Place } from '../../types/contract.ts';
import type { JsonPrimitive } from '../../types/json.ts';
import { MAX_DEPTH, MAX_EXPANDED_SIZE, VALUE_SIZE } from '../limits.ts';
import type { Problems } from '../problems.ts';
import type { ListNode, MapNode, ScalarNode, SpecNode } from './node.ts';
import { cutAdvice, syntaxAdvice } from './syntax-advice.ts';

const TOO_DEEP = `this is nested more than ${MAX_DEPTH} levels deep, which is the limit. Flatten it.`;

/**
 * The one document of a YAML text; undefined when it holds none. Throws when nothing can be made
 * of it. js-yaml's own `load` would lose each value's line and the way it was written.
 */
export function parseYaml(
  text: string,
  { file, line: firstLine }: Place,
  problems: Problems,
): SpecNode | undefined {
  const source = text.replace(/\r\n?/g, '\n');
  try {
    const events = parseEvents(source, { maxDepth: MAX_DEPTH * 2 });
    return new Composer(source, events, { file, line: firstLine }, problems).document();
  } catch (cause) {
    if (!(cause instanceof YAMLException)) throw cause;
    const line = firstLine + (cause.mark?.line ?? 0);
    const message = cause.reason.includes('maxDepth')
      ? TOO_DEEP
      : `this is not valid YAML: ${cause.reason}. ${syntaxAdvice(cause, source)}`;
    throw new InputError({ file, line, message }, { cause });
  }
}

interface Anchor {
  node: SpecNode;
  size: number;
  height: number;
}

class Composer {
  readonly #source: string;
  readonly #events: Event[];
  readonly #file: string;
  readonly #problems: Problems;
  readonly #anchors = new Map<string, Anchor>();
  #next = 0;
  #line: number;
  #lineEnd: number;
  /** Both as if every alias were written out. */
  #size = 0;
  #deepest = 0;

  constructor(source: string, events: Event[], start: Place, problems: Problems) {
    this.#source = source;
    this.#events = events;
    this.#file = start.file;
    this.#problems = problems;
    this.#line = start.line;
    this.#lineEnd = source.indexOf('\n');
  }

  document(): SpecNode | undefined {
    let root: SpecNode | undefined;
    while (this.#events[this.#next++]?.type === EVENT_ID.DOCUMENT) {
      for (let node = this.#node(0); node; node = this.#node(0)) {
        if (node.kind === 'scalar' && node.text === '') continue;
        if (root)
          this.#refuse('a second YAML document starts here. Remove the `---` above it.', node);
        root = node;
      }
    }
    return root;
  }

  /** Undefined at the end of the enclosing collection. */
  #node(depth: number): SpecNode | undefined {
    const event = this.#events[this.#next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    if (event.type === EVENT_ID.ALIAS) return this.#alias(event, depth);

    const sizeBefore = this.#size;
    const deepestBefore = this.#deepest;
    this.#deepest = 0;
    this.#advanceTo(event.type === EVENT_ID.SCALAR ? event.valueStart : event.start);
    this.#grow(VALUE_SIZE, depth);
    const tag = event.tagStart < 0 ? '' : this.#tag(event);
    const node =
      event.type === EVENT_ID.SCALAR
        ? this.#scalar(event, tag)
        : event.type === EVENT_ID.SEQUENCE
          ? this.#list(depth)
          : this.#map(depth);

    if (event.anchorStart >= 0) {
      const anchor = { node, size: this.#size - sizeBefore, height: this.#deepest - depth };
      this.#anchors.set(this.#source.slice(event.anchorStart, event.anchorEnd), anchor);
    }
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return node;
  }

  #alias(event: AliasEvent, depth: number): SpecNode {
    this.#advanceTo(event.anchorStart);
    const name = this.#source.slice(event.anchorStart, event.anchorEnd);
    const anchor = this.#anchors.get(name);
    if (!anchor) {
      this.#refuse(
        `*${name} names no anchor. Define &${name} above it, or quote it if it is text.`,
      );
    }
    this.#grow(anchor.size, depth + anchor.height);
    return { ...anchor.node, line: this.#line };
  }

  #tag({ tagStart, tagEnd }: ScalarEvent | SequenceEvent | MappingEvent): string {
    const tag = this.#source.slice(tagStart, tagEnd);
    if (!/^!!(str|int|float|bool|null|seq|map|merge)$/.test(tag)) {
      this.#refuse(`YAML reads ${tag} as a tag. Put text that begins with ! in quotes.`);
    }
    return tag;
  }

  #scalar(event: ScalarEvent, tag: string): ScalarNode {
    const text = getScalarValue(this.#source, event);
    this.#size += text.length;
    const isText = tag === '' ? event.style !== SCALAR_STYLE.PLAIN : tag === '!!str';
    const read = isText
      ? text
      : (CORE_SCHEMA.resolveImplicitScalarTag(text).value as JsonPrimitive);
    const cut = !isText && typeof read === 'string' && cutAdvice(this.#source, event.valueEnd);
    if (cut) this.#problems.warn({ file: this.#file, line: this.#line }, cut);
    // JSON has no `.inf` or `.nan`.
    const value = typeof read === 'number' && !Number.isFinite(read) ? text : read;
    return { kind: 'scalar', file: this.#file, line: this.#line, value, text };
  }

  #list(depth: number): ListNode {
    const list: ListNode = { kind: 'list', file: this.#file, line: this.#line, items: [] };
    for (let item = this.#node(depth + 1); item; item = this.#node(depth + 1))
      list.items.push(item);
    return list;
  }

  #map(depth: number): MapNode {
    const map: MapNode = { kind: 'map', file: this.#file, line: this.#line, entries: new Map() };
    const merged: SpecNode[] = [];
    for (let key = this.#node(depth + 1); key; key = this.#node(depth + 1)) {
      const value = this.#node(depth + 1);
      if (key.kind !== 'scalar' || !value) {
        this.#refuse('a key must be text. If this is a {{column}}, put the value in quotes.', key);
      }
      value.line = key.line;
      const earlier = map.entries.get(key.text);
      if (key.text === '<<') {
        for (const source of value.kind === 'list' ? value.items : [value]) merged.push(source);
      } else if (earlier) {
        this.#problems.add(
          key,
          `${key.text} is already set on line ${earlier.line}. Remove one, or add a "-" if a new item starts here.`,
        );
      } else map.entries.set(key.text, value);
    }
    for (const source of merged) {
      if (source.kind !== 'map') this.#refuse('<< takes a mapping, as in `<<: *shared`.', source);
      for (const [key, value] of source.entries) {
        if (!map.entries.has(key)) map.entries.set(key, value);
      }
    }
    return map;
  }

  /** Events come in the order of the text. An empty value has no position, and stays on its line. */
  #advanceTo(position: number): void {
    while (this.#lineEnd !== -1 && this.#lineEnd < position) {
      this.#line++;
      this.#lineEnd = this.#source.indexOf('\n', this.#lineEnd + 1);
    }
  }

  #grow(size: number, depth: number): void {
    this.#size += size;
    this.#deepest = Math.max(this.#deepest, depth);
    if (depth > MAX_DEPTH) this.#refuse(TOO_DEEP);
    if (this.#size > MAX_EXPANDED_SIZE) {
      this.#refuse(
        `with its aliases written out, this file is over the limit of ${MAX_EXPANDED_SIZE / MIB} MiB. Move what contracts share to \`defaults\` or the top-level \`agentConfig\`.`,
      );
    }
  }

  #refuse(message: string, at?: Place): never {
    throw new InputError({ file: this.#file, line: at?.line ?? this.#line, message });
  }
}
