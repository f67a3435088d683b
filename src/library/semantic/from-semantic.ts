import type { ModelReply, ModelRequest, Part } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { extraOf, optionalText, unless } from '../../wire/fields.ts';
import { toolOf } from '../../wire/model/messages.ts';
import type {
  ContentPart,
  SemanticRequest,
  SemanticResponse,
  SemanticResponseItem,
  ToolCall,
} from './types.ts';

/** The `provider` of a call that no codec made. Its opaque parts are content parts. */
export const SEMANTIC = 'semantic';

/** Loses nothing: `toSemanticRequest` gives the request back. */
export function fromSemanticRequest({ messages, tools, model }: SemanticRequest): ModelRequest {
  return {
    kind: 'model',
    // A stored request must name an API. With this provider, its codec is never used.
    api: 'openai-chat',
    provider: SEMANTIC,
    model: model ?? '',
    system: [],
    tools: tools.map((tool) => toolOf(tool.name, tool.description, tool.inputSchema, {})),
    messages: messages.map(({ role, content, toolCalls = [], name, toolCallId }) => ({
      role,
      parts: [...content.map(fromContent), ...toolCalls.map(fromToolCall)],
      ...extraOf({ name, toolCallId }),
    })),
    params: {},
  };
}

export function fromSemanticResponse(response: SemanticResponse): ModelReply {
  const { usage, sequence } = response;
  return {
    parts: itemsOf(response).map((item) =>
      item.type === 'content' ? fromContent(item.part) : fromToolCall(item.call),
    ),
    finishReason: response.finishReason ?? null,
    usage: usage ? { input: usage.inputTokens, output: usage.outputTokens } : null,
    ...optionalText('id', response.id),
    ...optionalText('model', response.model),
    ...extraOf({
      sequence: sequence && true,
      totalTokens: usage && unless(usage.inputTokens + usage.outputTokens, usage.totalTokens),
      costUsd: usage?.costUsd,
    }),
  };
}

export function itemsOf({
  sequence,
  content,
  toolCalls,
}: SemanticResponse): SemanticResponseItem[] {
  return (
    sequence ?? [
      ...content.map((part) => ({ type: 'content' as const, part })),
      ...toolCalls.map((call) => ({ type: 'toolCall' as const, call })),
    ]
  );
}

export function fromToolCall({ id, name, arguments: args }: ToolCall): Part {
  return { type: 'toolCall', ...optionalText('id', id), name, args };
}

function fromContent(part: ContentPart): Part {
  return part.type === 'text'
    ? { type: 'text', text: part.text }
    : { type: 'opaque', value: part satisfies JsonObject };
}
