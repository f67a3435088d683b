import { hashOf } from '../../../base/json.ts';
import type { Message, ModelRequest, Part, Tool, ToolCallPart } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  defined,
  type Field,
  isBlank,
  objectOf,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
  unless,
  withoutNulls,
} from '../../fields.ts';
import type { ResultWriter } from '../../model/codec.ts';
import { messageOf, outcomeText, splitSystem, toolOf } from '../../model/messages.ts';
import { readArguments, toolCallPart } from '../../model/tool-call.ts';

export function decodeRequest(body: JsonObject): ModelRequest {
  const { model, messages, prompt, system, images, tools, context, ...params } = omit(
    body,
    'stream',
  );
  // With neither, the call only loads or unloads the model.
  if (!model || isBlank(messages ?? prompt)) throw new ShapeError('no model, messages or prompt');
  const history = [
    ...(system ? [{ role: 'system', content: system }] : []),
    ...objectsOf(messages ?? [defined({ role: 'user', content: prompt, images })]),
  ];
  return {
    kind: 'model',
    api: 'ollama',
    model: textOf(model),
    ...splitSystem(withNamedResults(history.map(decodeHistory))),
    tools: objectsOf(tools).map(decodeTool),
    params: withoutNulls(defined({ ...params, context_tokens: standInFor(context) })),
  };
}

/**
 * A `context` is the whole conversation as token numbers, which redaction cannot read. One negative
 * number stands for it, which a replayed agent sends back as it would the real one.
 */
export function standInFor(context: Field): number[] | undefined {
  if (!Array.isArray(context) || context.length === 0) return undefined;
  const [first] = context;
  if (context.length === 1 && typeof first === 'number' && first < 0) return [first];
  return [-1 - Number.parseInt(hashOf(context).slice(0, 7), 16)];
}

/** A result need not name its tool: results come in the order of their calls. */
function withNamedResults(messages: Message[]): Message[] {
  let asked: ToolCallPart[] = [];
  for (const { role, parts } of messages) {
    if (role === 'assistant') asked = parts.filter((part) => part.type === 'toolCall');
    const [result] = parts;
    if (result?.type !== 'toolResult') continue;
    const call = asked.shift();
    if (call && (result.id ?? result.name) === undefined) result.name = call.name;
  }
  return messages;
}

function decodeHistory({ role, ...message }: JsonObject): Message {
  if (role !== 'tool') {
    const { parts, unknown } = decodeMessage(message);
    return messageOf(role, parts, unknown);
  }
  const { tool_call_id: id, tool_name: name, content, ...unknown } = message;
  const result: Part = {
    type: 'toolResult',
    ...optionalText('id', id),
    ...optionalText('name', name),
    content: content ?? '',
  };
  return messageOf(role, [result], unknown);
}

export function decodeMessage(message: JsonObject): { parts: Part[]; unknown: JsonObject } {
  const { thinking, content, tool_calls: calls, ...unknown } = message;
  const parts: Part[] = [];
  if (thinking) parts.push({ type: 'reasoning', text: textOf(thinking) });
  if (content) parts.push({ type: 'text', text: textOf(content) });
  for (const { id, function: called, ...beside } of objectsOf(calls)) {
    const { name, arguments: args, ...rest } = objectOf(called);
    parts.push(toolCallPart({ id, name }, readArguments(args), { ...rest, beside }));
  }
  return { parts, unknown };
}

function decodeTool({ type, function: declared, ...unknown }: JsonObject): Tool {
  const { name, description, parameters, ...rest } = objectOf(declared);
  const extra = { type: unless('function', type), ...unknown, ...rest };
  return toolOf(name ?? type, description, parameters, extra);
}

export function resultWriters({ messages }: JsonObject): ResultWriter[] {
  return objectsOf(messages)
    .filter(({ role }) => role === 'tool')
    .map((message) => (outcome) => {
      message.content = outcomeText(outcome);
    });
}
