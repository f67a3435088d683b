import type { Answer, Call } from '../types/exchange.js';
import type { JsonObject } from '../types/json.js';
import type { ProviderFault } from './http/faults.js';
export interface HttpRequest {
    method: string;
    url: URL;
    contentType: string;
    /** As it is sent. */
    body: Uint8Array;
    /** The body, where it has a `content-encoding`. */
    decompressed?: Uint8Array;
    headers?: Headers;
    /** The base URL, where the transport knows it. */
    base?: URL;
    /** Whether a value in the query is surely a key. */
    isKey?: (value: string) => boolean;
}
export interface HttpResponse<Body = Uint8Array> {
    status: number;
    contentType: string;
    body: Body;
    headers?: Record<string, string>;
}
export type GivenAnswer = Exclude<Answer, {
    kind: 'unanswered';
}>;
/** An answer may be recorded; a fault never is. */
export type Reading = {
    kind: 'answer';
    answer: GivenAnswer;
} | {
    kind: 'fault';
    fault: ProviderFault;
};
/** A request that a protocol has read, with the framing of its response. */
export interface WireCall {
    call: Call;
    streamed: boolean;
    /** Takes the whole response body, streamed or not, whatever the request asked for. */
    readResponse: (response: HttpResponse) => Reading;
    /** In the form that this request asked for. */
    writeResponse(answer: GivenAnswer): HttpResponse<string | Uint8Array>;
    /** The body of an error of our own, in the shape from which this call's SDKs read a message. */
    errorBody: (message: string, status?: number) => JsonObject;
}
/** Maps the whole value of a field, such as a tool call's `args`. */
export type ValueMapper = <T>(value: T, field: string) => T;
/** Everything that differs between the kinds of exchange. */
export interface Protocol<Kind extends Call> {
    /** What a match compares, shaped so that paths into it read well. */
    identity(call: Kind): JsonObject;
    /** A quick test before that: calls of different sizes cannot match. */
    size(call: Kind): number;
    /** Maps what people and models wrote, and leaves the words that give the call its shape. */
    mapValues(call: Kind, map: ValueMapper): Kind;
    /** Whether the call names something that the provider stores, and may have dropped since. */
    needsProviderState(call: Kind): boolean;
    /** Whether a model answers it, which makes it one of the agent's steps. */
    asksModel(call: Kind): boolean;
}
