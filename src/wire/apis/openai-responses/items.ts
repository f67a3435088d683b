// A message or reasoning item becomes a part for each of its texts. The first part holds the item's
// own fields in `extra.item`, which is how items are told apart again.
import { isObject } from '../../../base/json.ts';
import type { Part, TextPart, ToolCallPart } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  extraOf,
  type Field,
  isBlank,
  objectOf,
  objectsOf,
  omit,
  textOf,
  unless,
  withoutBlanks,
} from '../../fields.ts';
import { blocksOf } from '../../model/messages.ts';
import { argumentsText, callFields, readArguments, toolCallPart } from '../../model/tool-call.ts';

export function decodeContent(block: JsonObject): Part {
  const { type, text, refusal, ...rest } = omit(block, 'parsed');
  if (type === 'refusal') return { type, text: textOf(refusal), ...extraOf(rest) };
  if (type !== 'text' && type !== 'input_text' && type !== 'output_text')
    return { type: 'opaque', value: block };
  return { type: 'text', text: textOf(text), ...extraOf(rest) };
}

/** The SDK needs ids, so a replay gives one to an item that had none. Sent back, it must not count. */
export function withoutReplayedId(item: JsonObject): JsonObject {
  const madeUp = typeof item.id === 'string' && /^(msg|rs)_replayed_\d+$/.test(item.id);
  return madeUp ? omit(item, 'id') : item;
}

export function isMessage(item: JsonObject): boolean {
  return item.type === 'message' || (item.type === undefined && 'role' in item);
}

/** An item that the model made, whether in a reply or sent back as history. */
export function decodeItem(item: JsonObject): Part[] {
  if (item.type === 'reasoning') return decodeReasoning(item);
  if (!isMessage(item)) return [decodeCall(item) ?? { type: 'opaque', value: item }];
  const { content, status, ...rest } = omit(item, 'type', 'role');
  const [first, ...others] = blocksOf(content).map(decodeContent);
  if (first?.type !== 'text' && first?.type !== 'refusal') return [{ type: 'opaque', value: item }];
  const fields = withoutBlanks({ ...rest, status: unless('completed', status) });
  return [
    { ...first, ...extraOf({ ...first.extra, item: fields }) },
    ...others.map((part): Part =>
      part.type === 'opaque' ? { ...part, value: { contentPart: part.value } } : part,
    ),
  ];
}

function decodeReasoning({ summary, content, ...item }: JsonObject): Part[] {
  const texts = (entries: JsonObject[], field?: string): TextPart[] =>
    entries.map((entry) => ({
      type: 'reasoning',
      text: textOf(entry.text),
      ...extraOf({ field, ...omit(entry, 'type', 'text') }),
    }));
  const [first = { type: 'reasoning', text: '' }, ...others] = [
    ...texts(objectsOf(summary)),
    ...texts(objectsOf(content), 'content'),
  ];
  return [
    { ...first, extra: { ...first.extra, item: withoutBlanks(omit(item, 'type')) } },
    ...others,
  ];
}

export function encodeItems(parts: Part[]): JsonObject[] {
  const items: JsonObject[] = [];
  const add = (
    fresh: JsonObject,
    fields: JsonObject | undefined,
    list: string,
    entry: JsonObject | null,
  ): void => {
    const last = items.at(-1);
    const item = last && last.type === fresh.type && !fields ? last : { ...fresh, ...fields };
    if (item !== last) items.push(item);
    if (entry) item[list] = [...objectsOf(item[list]), entry];
  };
  for (const [position, part] of parts.entries()) {
    const message = {
      id: `msg_replayed_${position}`,
      type: 'message',
      status: 'completed',
      role: 'assistant',
    };
    if (part.type === 'toolCall') items.push(encodeCall(part, position));
    else if (part.type === 'opaque') {
      const value = objectOf(part.value);
      if (isObject(value.contentPart)) add(message, undefined, 'content', value.contentPart);
      else items.push({ ...value });
    } else if (part.type !== 'toolResult') {
      const { item, field, ...rest } = part.extra ?? {};
      const fields = isObject(item) ? item : undefined;
      if (part.type !== 'reasoning') add(message, fields, 'content', encodeContent(part, rest));
      else {
        const [list, type] =
          field === 'content' ? [field, 'reasoning_text'] : ['summary', 'summary_text'];
        const entry = isBlank(part.text) ? null : { type, text: part.text, ...rest };
        add({ id: `rs_replayed_${position}`, type: 'reasoning', summary: [] }, fields, list, entry);
      }
    }
  }
  return items;
}

function encodeContent({ type, text }: TextPart, fields: JsonObject): JsonObject {
  return type === 'refusal'
    ? { type, refusal: text, ...fields }
    : { type: 'output_text', text, annotations: [], logprobs: [], ...fields };
}

/** The items that ask the agent to do something, and the field that holds their arguments. */
const ARGUMENT_FIELDS = new Map<Field, string>([
  ['function_call', 'arguments'],
  ['custom_tool_call', 'input'],
  ['computer_call', 'action'],
  ['local_shell_call', 'action'],
  ['shell_call', 'action'],
  ['apply_patch_call', 'operation'],
]);

/** Null for any other item. A built-in tool is named after its type: `shell`, `computer`. */
function decodeCall(item: JsonObject): ToolCallPart | null {
  const field = ARGUMENT_FIELDS.get(item.type);
  if (field === undefined) return null;
  const { type, call_id: id, name, status, ...rest } = omit(item, field, 'parsed_arguments');
  return toolCallPart(
    { id, name: name ?? textOf(type).replace(/_call$/, '') },
    field === 'arguments' ? readArguments(item[field]) : { args: item[field] ?? null },
    { type: unless('function_call', type), status: unless('completed', status), ...rest },
  );
}

function encodeCall(part: ToolCallPart, position: number): JsonObject {
  const { type = 'function_call', ...rest } = callFields(part);
  const field = ARGUMENT_FIELDS.get(type) ?? 'arguments';
  const item: JsonObject = { type, status: 'completed', call_id: part.id ?? `call_${position}` };
  if (field === 'arguments' || field === 'input') item.name = part.name;
  if (type === 'computer_call') item.pending_safety_checks = [];
  if (field === 'arguments') item.arguments = argumentsText(part);
  else if (part.args !== null) item[field] = part.args;
  return { ...item, ...rest };
}
