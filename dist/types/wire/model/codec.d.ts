import type { Api, ModelReply, ModelRequest, TextPart, Tool } from '../../types/exchange.js';
import type { ToolOutcome } from '../../types/injection.js';
import type { JsonObject, JsonValue } from '../../types/json.js';
import type { ParsedStream } from '../http/event-stream.js';
import type { GivenAnswer } from '../protocol.js';
/** What a URL or its headers say about a call, for the APIs that put it there. */
export interface UrlFacts {
    model?: string;
    streamed?: boolean;
    /** Of the protocol. */
    version?: string;
}
export interface Route extends UrlFacts {
    framing: Framing;
}
/** How a route carries an API's bodies: Anthropic's go as server-sent events, and in Bedrock's frames. */
export interface Framing {
    /** Of a stream. */
    contentType: string;
    write(events: JsonObject[], reply: ModelReply): string | Uint8Array;
    /** Where a stream is neither server-sent events nor a JSON list. Null for any other body. */
    read?: (body: Uint8Array) => ParsedStream | null;
    /** Those of a replayed response that SDKs read. */
    headers?: (answer: GivenAnswer) => Record<string, string>;
    /** Where errors are the host's, and not in the API's own shape. */
    errorBody?: Codec['errorBody'];
}
export interface EventStream {
    events: JsonObject[];
    /** It held `data: [DONE]`. */
    done: boolean;
}
/**
 * One provider API. Streams are converted to and from the API's own whole response, so that each
 * API has one mapping to a reply. A reading function throws `ShapeError` on a foreign body.
 */
export interface Codec {
    /** As cassettes store it. */
    name: Api;
    /** Null for a path that is not this API's. */
    route(pathname: string, request: {
        url: URL;
        headers?: Headers;
        body: JsonObject;
    }): Route | null;
    decodeRequest(body: JsonObject, route: UrlFacts): ModelRequest;
    /** For each tool result that `decodeRequest` finds, in order: a function that replaces it in the body. */
    resultWriters(body: JsonObject): ResultWriter[];
    /** Where a response tells of a failure in a way of this API's own. */
    errorIn?: (response: JsonObject) => JsonValue | undefined;
    decodeReply(response: JsonObject, request: JsonObject): ModelReply;
    encodeReply(reply: ModelReply, request: JsonObject): JsonObject;
    /** Null when the stream stops short of its end. */
    joinStream(stream: EventStream, request: JsonObject): JsonObject | null;
    splitStream(response: JsonObject, request: JsonObject): JsonObject[];
    /** An error of our own, a 400 by default, in the shape from which the API's SDKs read a message. */
    errorBody: (message: string, status?: number) => JsonObject;
    /** A call that was cut off still has well-formed arguments, so nothing shows that it is half. */
    closesCutCalls?: true;
    sdk: Sdk;
    ownTools?: OwnTools;
    /** How the cassette library's semantic view differs from the usual, as agentcassette has it. */
    view?: {
        messagePerPart?: true;
        /** A reply shows the order of its texts and calls. */
        hasSequence?: true;
        /** A tool's result that is a list is data, not content blocks. */
        resultsAreJson?: true;
        /** Absent where reasoning is not shown. */
        reasoning?: (part: TextPart) => JsonValue;
    };
}
export type ResultWriter = (outcome: ToolOutcome) => void;
export type OwnCall = {
    name: string;
    args: JsonValue;
};
/** How an API shows the tools that the provider runs itself, where that is not the usual way. */
export interface OwnTools {
    nameOfCalls?: (tool: Tool) => string | undefined;
    callIn?: (part: JsonObject, tools: Tool[]) => OwnCall | undefined;
    callsBeside?: (extra: JsonObject, isShown: (name: string) => boolean) => OwnCall[];
}
/** An API as its SDK's methods take and give it, which the cassette library wraps. */
export interface Sdk {
    provider: string;
    /** Tell this API from a later one of the same provider. */
    takes?: (request: JsonObject) => boolean;
    gives?: (response: JsonObject) => boolean;
    /** Where a method's argument is not simply the body. */
    decodeRequest?: (request: JsonObject) => ModelRequest;
    stripFields?: (response: JsonObject) => JsonObject;
    addFields?: (response: JsonObject) => object;
    /** For a reply that was recorded from another API: its id, its calls' ids, and why it ended. */
    replyId?: string;
    callIdPrefix?: string;
    finish: Record<'done' | 'tools' | 'length' | 'filtered', string>;
}
