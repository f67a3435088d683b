import type { ModelRequest } from '../../types/exchange.js';
import type { JsonObject } from '../../types/json.js';
import type { Codec } from '../../wire/model/codec.js';
import type { SemanticRequest, SemanticResponse } from '../semantic/types.js';
import type { ProviderAdapter } from '../types.js';
type AdapterFactory = <Request = unknown, Response = unknown>() => ProviderAdapter<Request, Response>;
export declare const normalizeOpenAIRequest: (request: unknown) => SemanticRequest;
export declare const normalizeOpenAIResponse: (response: unknown) => SemanticResponse;
export declare const normalizeAnthropicRequest: (request: unknown) => SemanticRequest;
export declare const normalizeAnthropicResponse: (response: unknown) => SemanticResponse;
export declare const normalizeGoogleRequest: (request: unknown) => SemanticRequest;
export declare const normalizeGoogleResponse: (response: unknown) => SemanticResponse;
/** Chat Completions and the Responses API, at OpenAI or a compatible provider. */
export declare const openAI: AdapterFactory;
export declare const anthropic: AdapterFactory;
export declare const google: AdapterFactory;
/** For a client that already takes and gives the semantic shapes. */
export declare function semantic(): ProviderAdapter<SemanticRequest, SemanticResponse>;
/**
 * A built-in adapter's calls go by its codec, which keeps all that the semantic shapes leave out.
 * Null for a user's adapter, and for a built-in one with a method replaced.
 */
export declare function codecOf(adapter: ProviderAdapter, request: unknown): Codec | null;
/** Throws ShapeError for a request that is not this API's. */
export declare function decodeSdkRequest(codec: Codec, request: JsonObject): ModelRequest;
/** A response or an event as the SDK would give it. */
export declare function withSdkFields({ sdk }: Codec, response: JsonObject): object;
export declare function asBody(value: unknown): JsonObject;
export {};
