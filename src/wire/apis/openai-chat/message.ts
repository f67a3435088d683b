import { isObject } from '../../../base/json.ts';
import type { Part, ToolCallPart } from '../../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../../types/json.ts';
import { parseExactly, stringifyExactly } from '../../exact-numbers.ts';
import {
  extraOf,
  type Field,
  type JsonFields,
  isAbsent,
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
import { decodeDetails, encodeDetails } from './reasoning-details.ts';

const USUAL_REASONING_FIELD = 'reasoning_content';
/** Marks the one call of the older `function_call` field. */
const LEGACY = 'function_call';

/** A message's parts, and the fields that are none. Replies and history are read alike. */
export function decodeMessage(message: JsonObject): { parts: Part[]; unknown: JsonObject } {
  const { content, refusal, tool_calls, function_call, reasoning_details, ...rest } = message;
  const parts: Part[] = [];
  // `parsed` is added by the SDK's helpers.
  const read = ['role', 'parsed'];
  for (const field of [USUAL_REASONING_FIELD, 'reasoning']) {
    const text = rest[field];
    // DeepSeek wants its field back even when it is empty.
    if (typeof text !== 'string' || (text === '' && field !== USUAL_REASONING_FIELD)) continue;
    parts.push({
      type: 'reasoning',
      text,
      ...extraOf({ field: unless(USUAL_REASONING_FIELD, field) }),
    });
    read.push(field);
  }
  if (!isBlank(reasoning_details))
    parts.push({ type: 'opaque', value: { reasoning_details: decodeDetails(reasoning_details) } });
  const isJson = (rest.role ?? 'assistant') === 'assistant' && isParsedJson(content);
  parts.push(...blocksOf(isJson ? stringifyExactly(content ?? null) : content).map(decodeBlock));
  if (!isBlank(refusal)) parts.push({ type: 'refusal', text: textOf(refusal) });
  parts.push(...objectsOf(tool_calls).map(decodeCall));
  if (!isBlank(objectOf(function_call).name))
    parts.push(decodeCall({ type: LEGACY, function: objectOf(function_call) }));
  return { parts, unknown: withoutBlanks(omit(rest, ...read)) };
}

/** Some compatible providers parse an answer that is JSON, and give the value as the content. */
export function isParsedJson(content: Field): boolean {
  if (Array.isArray(content)) return !content.every((item) => isObject(item));
  return !isAbsent(content) && typeof content !== 'string';
}

export function encodeMessage(parts: Part[], unknown: JsonObject): JsonObject {
  const message: JsonObject = { role: 'assistant', content: null, refusal: null, ...unknown };
  const blocks: JsonValue[] = [];
  const calls: JsonObject[] = [];
  for (const part of parts) {
    if (part.type === 'text') blocks.push({ type: 'text', text: part.text, ...part.extra });
    else if (part.type === 'refusal') message.refusal = textOf(message.refusal) + part.text;
    else if (part.type === 'reasoning') {
      const field = part.extra?.field === 'reasoning' ? 'reasoning' : USUAL_REASONING_FIELD;
      message[field] = textOf(message[field]) + part.text;
    } else if (part.type === 'toolCall') {
      const call = encodeCall(part, calls.length);
      if (call.type === LEGACY) message.function_call = objectOf(call.function);
      else calls.push(call);
    } else if (part.type === 'opaque') {
      if (isObject(part.value) && 'reasoning_details' in part.value)
        message.reasoning_details = encodeDetails(part.value.reasoning_details);
      else blocks.push(part.value);
    }
  }
  if (blocks.length > 0) {
    const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
    if (Array.isArray(unknown.content)) message.content = blocks;
    else message.content = isObject(unknown.content) ? (parseExactly(text) ?? text) : text;
  }
  if (calls.length > 0) message.tool_calls = calls;
  return message;
}

function decodeBlock(block: JsonObject): Part {
  const { type, ...rest } = block;
  if (type !== 'text' && type !== 'refusal') return { type: 'opaque', value: block };
  return { type, text: textOf(rest[type]), ...extraOf(omit(rest, type)) };
}

function decodeCall(call: JsonObject): ToolCallPart {
  const { id, type, function: standard, custom, ...rest } = omit(call, 'index');
  const {
    name,
    arguments: text,
    input,
    ...inner
  } = objectOf(type === 'custom' ? custom : standard);
  const unknown: JsonFields = {
    ...rest,
    type: unless('function', type),
    function: withoutBlanks(omit(inner, 'parsed_arguments')),
  };
  return toolCallPart(
    { id: type === LEGACY ? undefined : (id ?? ''), name },
    // A custom tool takes free text.
    type === 'custom' ? { args: textOf(input) } : readArguments(text),
    unknown,
  );
}

function encodeCall(part: ToolCallPart, position: number): JsonObject {
  const { function: inner, ...rest } = callFields(part);
  const { id = `call_${position}`, name } = part;
  return rest.type === 'custom'
    ? { id, ...rest, custom: { name, input: part.args, ...objectOf(inner) } }
    : {
        id,
        type: 'function',
        ...rest,
        function: { name, arguments: argumentsText(part), ...objectOf(inner) },
      };
}
