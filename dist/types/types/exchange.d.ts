import type { JsonObject, JsonValue } from './json.js';
/** The name of an API in the registry, such as `openai-chat`. */
export type Api = string;
/** Fields that the codec does not interpret, such as signatures. They are matched and replayed. */
interface Extensible {
    extra?: JsonObject;
}
export interface TextPart extends Extensible {
    type: 'text' | 'reasoning' | 'refusal';
    text: string;
}
/** A call for the agent to carry out. */
export interface ToolCallPart extends Extensible {
    type: 'toolCall';
    id?: string;
    name: string;
    args: JsonValue;
    /** The arguments were not JSON, and `args` is their text. */
    malformed?: true;
}
export interface ToolResultPart extends Extensible {
    type: 'toolResult';
    /** The id of the call that this answers. */
    id?: string;
    name?: string;
    content: JsonValue;
    isError?: true;
}
/** Anything else, in the provider's own shape: images, server-side tools, unknown blocks. */
interface OpaquePart {
    type: 'opaque';
    value: JsonValue;
}
export type Part = TextPart | ToolCallPart | ToolResultPart | OpaquePart;
export interface Message extends Extensible {
    role: 'system' | 'user' | 'assistant' | 'tool';
    parts: Part[];
}
export interface Tool extends Extensible {
    /** For a provider's built-in tool without a name, its type. */
    name: string;
    description?: string;
    schema?: JsonValue;
}
interface Addressed {
    /**
     * What is matched of the path and query: see wire/provider/address.ts. Absent from a call that was
     * not made over HTTP, and from older recordings, which are matched without it.
     */
    address?: string;
}
/** A call that asks a model, through an API that is read. */
export interface ModelRequest extends Addressed {
    kind: 'model';
    api: Api;
    /** The preset of a built-in adapter. Other agents have none: a base URL is not matched. */
    provider?: string;
    /** For Azure, the deployment. */
    model: string;
    /** The leading system prompt. Later system messages stay in `messages`. */
    system: Part[];
    tools: Tool[];
    messages: Message[];
    /** Every other field of the request, but for those that only choose streaming. */
    params: JsonObject;
}
export interface Usage {
    /** Cached tokens included. */
    input: number;
    /** Reasoning tokens included. */
    output: number;
}
export interface ModelReply extends Extensible {
    parts: Part[];
    /** The provider's own word. */
    finishReason: string | number | null;
    /** Null when the provider gave none. Its own breakdown stays in `extra`. */
    usage: Usage | null;
    id?: string;
    model?: string;
}
/** Bytes that no codec reads. */
export type Body = {
    json: JsonValue;
} | {
    text: string;
} | {
    base64: string;
};
/** A request to another endpoint of a provider, such as embeddings. */
export interface ProviderRequest extends Addressed {
    kind: 'provider';
    method: string;
    /** Shortened to the provider's endpoint, with its query but no key. */
    path: string;
    body: Body | null;
}
/** A call to a service that the spec declares. */
export interface ServiceCall extends Addressed {
    kind: 'service';
    service: string;
    method: string;
    /** Below the service's `url`. */
    path: string;
    query?: Record<string, string | string[]>;
    /** Only those that the service's `headers` names. */
    headers?: Record<string, string>;
    body: Body | null;
    /** What its protocol makes of it. Fetching a token changes nothing, and depends on nothing. */
    effect: 'read' | 'write' | 'token';
    /** Counts up through a trial. Calls that overlapped share one. */
    batch: number;
}
/** The `kind` names the protocol that reads, matches and answers it: see wire/protocols.ts. */
export type Call = ModelRequest | ProviderRequest | ServiceCall;
export type Answer = {
    kind: 'reply';
    reply: ModelReply;
}
/** The response of another endpoint, or a refusal that the agent's own request caused. */
 | {
    kind: 'http';
    status: number;
    contentType: string;
    headers?: Record<string, string>;
    body: Body;
}
/** The trial timed out, after `timeoutMs`, while this call was under way. */
 | {
    kind: 'unanswered';
    timeoutMs: number;
};
/** One call that left the agent, and its answer. */
export interface Exchange {
    call: Call;
    answer: Answer;
    /** From the start of the trial, so that parallel calls are not added up. */
    startMs: number;
    latencyMs: number;
    /** For a judge's call, a hash of the sentence that it was asked about. */
    question?: string;
}
export interface Change {
    path: string;
    /** Null where the field was absent. */
    expected: JsonValue;
    actual: JsonValue;
}
/** How a request differs from the nearest recorded one. */
export interface Miss {
    /** Counts from 0. */
    turn: number;
    changes: Change[];
    /** A setting that would have made it match. */
    hint: string | null;
    /** Present for a call to a service. `turn` then counts the trial's calls to services. */
    service?: string;
}
export {};
