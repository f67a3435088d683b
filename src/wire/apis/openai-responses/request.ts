import type { Message, ModelRequest, Tool, ToolResultPart } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  extraOf,
  isAbsent,
  objectsOf,
  omit,
  optionalText,
  ShapeError,
  textOf,
  unless,
  withoutNulls,
} from '../../fields.ts';
import type { ResultWriter, UrlFacts } from '../../model/codec.ts';
import {
  blocksOf,
  messageOf,
  outcomeText,
  resultContent,
  splitSystem,
  toolOf,
} from '../../model/messages.ts';
import { decodeContent, decodeItem, isMessage, withoutReplayedId } from './items.ts';

export function decodeRequest(body: JsonObject, route: UrlFacts): ModelRequest {
  const { model, instructions, input, tools, ...params } = omit(body, 'stream', 'stream_options');
  if (isAbsent(model ?? input ?? params.prompt)) throw new ShapeError('no model or input');
  const items = typeof input === 'string' ? [{ role: 'user', content: input }] : objectsOf(input);
  const { system, messages } = splitSystem(
    decodeInput(items),
    blocksOf(instructions).map(decodeContent),
  );
  return {
    kind: 'model',
    api: 'openai-responses',
    model: route.model ?? textOf(model),
    system,
    tools: objectsOf(tools).map(decodeTool),
    messages,
    params: withoutNulls(params),
  };
}

/** A run of the model's own items is one message, as it was one reply. */
function decodeInput(items: JsonObject[]): Message[] {
  const messages: Message[] = [];
  for (const item of items.map(withoutReplayedId)) {
    const last = messages.at(-1);
    const message = decodeInputItem(item);
    // Two messages without ids would otherwise read as one message of two texts.
    const apart = isMessage(item) && isAbsent(item.id) && last?.parts.at(-1)?.type === 'text';
    if (last?.role === 'assistant' && message.role === 'assistant' && !apart)
      last.parts.push(...message.parts);
    else messages.push(message);
  }
  return messages;
}

function decodeInputItem(item: JsonObject): Message {
  const { role = 'assistant', content, status, ...rest } = omit(item, 'type');
  if (textOf(item.type).endsWith('_call_output'))
    return { role: 'tool', parts: [decodeResult(item)] };
  if (role === 'assistant') return { role, parts: decodeItem(item) };
  if (!isMessage(item)) return messageOf(role, [{ type: 'opaque', value: item }], {});
  return messageOf(role, blocksOf(content).map(decodeContent), {
    ...rest,
    status: unless('completed', status),
  });
}

function decodeResult({ type, call_id: id, output, status, ...rest }: JsonObject): ToolResultPart {
  return {
    type: 'toolResult',
    ...optionalText('id', id),
    content: resultContent(output),
    ...extraOf({
      type: unless('function_call_output', type),
      status: unless('completed', status),
      ...rest,
    }),
  };
}

function decodeTool({ type, name, description, parameters, ...rest }: JsonObject): Tool {
  return toolOf(name ?? type, description, parameters, { type: unless('function', type), ...rest });
}

export function resultWriters({ input }: JsonObject): ResultWriter[] {
  return (typeof input === 'string' ? [] : objectsOf(input))
    .filter(({ type }) => textOf(type).endsWith('_call_output'))
    .map((item) => (outcome) => {
      item.output = outcomeText(outcome);
    });
}
