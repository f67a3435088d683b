import { isObject } from '../../base/json.ts';
import type {
  Answer,
  Call,
  Message,
  ModelReply,
  ModelRequest,
  Part,
  ToolCallPart,
  ToolResultPart,
} from '../../types/exchange.ts';
import type { JsonValue } from '../../types/json.ts';
import { apiNamed } from '../../wire/apis/registry.ts';
import { isBlank } from '../../wire/fields.ts';
import { count } from '../../wire/model/usage.ts';
import { SEMANTIC } from './from-semantic.ts';
import type {
  ContentPart,
  SemanticMessage,
  SemanticRequest,
  SemanticResponse,
  SemanticResponseItem,
  ToolCall,
} from './types.ts';

// Each API is laid out as version 1 files have it, so that their requests still match.

type Origin = Pick<ModelRequest, 'api' | 'provider'>;

export function toSemanticRequest(call: Call): SemanticRequest {
  if (call.kind !== 'model') {
    const { method, address: path = call.path, body } = call;
    return { messages: [jsonMessage({ method, path, body })], tools: [] };
  }
  const conversation = apiNamed(call.api)?.view?.messagePerPart
    ? call.messages.flatMap((message) =>
        message.parts.map((part) => ({ ...message, parts: [part] })),
      )
    : call.messages;
  const messages = [...systemMessages(call.system), ...conversation].flatMap(
    (message) => toMessage(message, call) ?? [],
  );
  // The Responses API's stored prompt may be all that a request says.
  if (call.params.prompt !== undefined) messages.unshift(jsonMessage(call.params.prompt));
  // Some other method's request, which would otherwise match every one of its kind.
  if (messages.length === 0 && !isBlank(call.params)) messages.push(jsonMessage(call.params));
  return {
    messages,
    tools: call.tools.map(({ name, description, schema = {} }) => ({
      name,
      ...(description !== undefined && { description }),
      inputSchema: schema,
    })),
    ...(call.model !== '' && { model: call.model }),
  };
}

/** An answer that is no model's reply, such as an error, is one JSON part. */
export function toSemanticAnswer(answer: Answer, call: Call): SemanticResponse {
  if (answer.kind === 'reply' && call.kind === 'model') return toSemanticReply(answer.reply, call);
  if (answer.kind !== 'http') return { content: [], toolCalls: [] };
  const value = 'json' in answer.body ? answer.body.json : answer.body;
  const failed = answer.status >= 400;
  return {
    content: [{ type: 'json', value }],
    toolCalls: [],
    ...(failed && { finishReason: 'error' }),
  };
}

export function toSemanticReply(reply: ModelReply, origin: Origin): SemanticResponse {
  const { id, model, finishReason, usage } = reply;
  const own = origin.provider === SEMANTIC ? reply.extra : undefined;
  const sequence = reply.parts.flatMap((part): SemanticResponseItem[] => {
    if (part.type === 'toolCall') return [{ type: 'toolCall', call: toToolCall(part) }];
    const content = part.type === 'reasoning' ? [] : toContent(part, origin);
    return content.map((each) => ({ type: 'content', part: each }));
  });
  return {
    content: sequence.flatMap((item) => (item.type === 'content' ? item.part : [])),
    toolCalls: sequence.flatMap((item) => (item.type === 'toolCall' ? item.call : [])),
    ...((apiNamed(origin.api)?.view?.hasSequence || own?.sequence === true) && { sequence }),
    ...(id !== undefined && { id }),
    ...(model !== undefined && { model }),
    ...(finishReason !== null && { finishReason: String(finishReason) }),
    ...(usage && {
      usage: {
        inputTokens: usage.input,
        outputTokens: usage.output,
        totalTokens: count(own?.totalTokens ?? usage.input + usage.output),
        ...(own?.costUsd !== undefined && { costUsd: count(own.costUsd) }),
      },
    }),
  };
}

/** The leading messages that the codec joined into one prompt, apart again. */
function systemMessages(system: readonly Part[]): Message[] {
  const messages: Message[] = [];
  for (const part of system) {
    const began = part.type === 'opaque' ? undefined : part.extra?.message;
    const last = messages.at(-1);
    if (last && !isObject(began)) last.parts.push(part);
    else messages.push({ role: 'system', parts: [part], extra: isObject(began) ? began : {} });
  }
  return messages;
}

/** Null for a message of reasoning alone, which a semantic request has no place for. */
function toMessage({ role, parts, extra }: Message, origin: Origin): SemanticMessage | null {
  const message: SemanticMessage = { role, content: [] };
  if (extra?.role === 'developer') message.role = 'user';
  if (typeof extra?.name === 'string') message.name = extra.name;
  if (typeof extra?.toolCallId === 'string') message.toolCallId = extra.toolCallId;
  for (const part of parts) {
    if (part.type === 'toolCall') (message.toolCalls ??= []).push(toToolCall(part));
    else message.content.push(...toContent(part, origin));
    if (part.type !== 'toolResult') continue;
    message.role = 'tool';
    if (part.name !== undefined) message.name = part.name;
    if (part.id) message.toolCallId = part.id;
  }
  const onlyReasoning = message.content.length === 0 && !message.toolCalls && parts.length > 0;
  return onlyReasoning ? null : message;
}

function toToolCall({ id, name, args }: ToolCallPart): ToolCall {
  return id ? { id, name, arguments: args } : { name, arguments: args };
}

function toContent(part: Exclude<Part, ToolCallPart>, origin: Origin): ContentPart[] {
  switch (part.type) {
    case 'reasoning': {
      const value = apiNamed(origin.api)?.view?.reasoning?.(part);
      return value === undefined ? [] : [{ type: 'json', value }];
    }
    case 'toolResult':
      return resultContent(part, origin);
    case 'opaque':
      if (origin.provider === SEMANTIC) return [part.value as ContentPart];
      // OpenRouter's form of reasoning.
      return isObject(part.value) && 'reasoning_details' in part.value ? [] : [toBlock(part.value)];
    default:
      return [{ type: 'text', text: part.text }];
  }
}

function resultContent({ content }: ToolResultPart, { api }: Origin): ContentPart[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  if (Array.isArray(content) && !apiNamed(api)?.view?.resultsAreJson) return content.map(toBlock);
  return [{ type: 'json', value: content }];
}

function toBlock(value: JsonValue): ContentPart {
  const { type, text, image_url: image } = isObject(value) ? value : {};
  const source = isObject(image) ? image.url : image;
  if (typeof source === 'string') return { type: 'image', source };
  return type === 'text' && typeof text === 'string' ? { type, text } : { type: 'json', value };
}

function jsonMessage(value: JsonValue): SemanticMessage {
  return { role: 'user', content: [{ type: 'json', value }] };
}
