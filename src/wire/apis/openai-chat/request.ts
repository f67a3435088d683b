import type { Message, ModelRequest, Tool } from '../../../types/exchange.ts';
import type { JsonObject } from '../../../types/json.ts';
import {
  objectOf,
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
  messageOf,
  outcomeText,
  resultContent,
  splitSystem,
  toolOf,
} from '../../model/messages.ts';
import { decodeMessage } from './message.ts';

export function decodeRequest(body: JsonObject, route: UrlFacts): ModelRequest {
  const { model, messages, tools, functions, ...params } = omit(body, 'stream', 'stream_options');
  if (!Array.isArray(messages)) throw new ShapeError('no messages');
  const { system, messages: conversation } = splitSystem(objectsOf(messages).map(decodeHistory));
  return {
    kind: 'model',
    api: 'openai-chat',
    model: route.model ?? textOf(model),
    system,
    tools: [
      ...objectsOf(tools).map(decodeTool),
      ...objectsOf(functions).map((each) => decodeTool({ function: each, legacy: true })),
    ],
    messages: conversation,
    params: withoutNulls(params),
  };
}

function decodeHistory(message: JsonObject): Message {
  if (message.role !== 'tool' && message.role !== 'function') {
    const { parts, unknown } = decodeMessage(message);
    return messageOf(message.role, parts, unknown);
  }
  const { role, tool_call_id: id, name, content, ...unknown } = message;
  const result = {
    type: 'toolResult' as const,
    ...optionalText('id', role === 'tool' ? (id ?? '') : id),
    ...optionalText('name', name),
    content: resultContent(content),
  };
  return messageOf(role, [result], unknown);
}

function decodeTool({ type, ...tool }: JsonObject): Tool {
  const key = type === 'custom' ? 'custom' : 'function';
  const { name, description, parameters, ...inner } = objectOf(tool[key]);
  return toolOf(name ?? type, description, parameters, {
    type: unless('function', type),
    ...omit(tool, key),
    ...inner,
  });
}

export function resultWriters({ messages }: JsonObject): ResultWriter[] {
  return objectsOf(messages)
    .filter(({ role }) => role === 'tool' || role === 'function')
    .map((message) => (outcome) => {
      message.content = outcomeText(outcome);
    });
}
