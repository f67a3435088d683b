import type { JsonValue } from '../../types/json.js';
export type MessageRole = 'system' | 'user' | 'assistant' | 'tool';
export type ContentPart = {
    type: 'text';
    text: string;
} | {
    type: 'json';
    value: JsonValue;
} | {
    type: 'image';
    source: string;
};
export interface ToolCall {
    id?: string;
    name: string;
    /** Parsed. */
    arguments: JsonValue;
}
export interface ToolDefinition {
    name: string;
    description?: string;
    inputSchema: JsonValue;
}
export interface SemanticMessage {
    role: MessageRole;
    content: ContentPart[];
    name?: string;
    toolCallId?: string;
    toolCalls?: ToolCall[];
}
/** A request in no provider's shape. */
export interface SemanticRequest {
    messages: SemanticMessage[];
    tools: ToolDefinition[];
    model?: string;
}
export interface TokenUsage {
    inputTokens: number;
    outputTokens: number;
    totalTokens: number;
    costUsd?: number;
}
export type SemanticResponseItem = {
    type: 'content';
    part: ContentPart;
} | {
    type: 'toolCall';
    call: ToolCall;
};
export interface SemanticResponse {
    content: ContentPart[];
    toolCalls: ToolCall[];
    /** Content and calls in the order that the model gave them. */
    sequence?: SemanticResponseItem[];
    id?: string;
    model?: string;
    /** The provider's own word. */
    finishReason?: string;
    usage?: TokenUsage;
}
export type SemanticEvent = {
    type: 'messages.sent';
    messages: SemanticMessage[];
} | {
    type: 'tool.result.returned';
    message: SemanticMessage;
} | {
    type: 'tool.call.proposed';
    call: ToolCall;
} | {
    type: 'output.final';
    content: ContentPart[];
};
