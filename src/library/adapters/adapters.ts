import { isObject, plainCopy } from '../../base/json.ts';
import type { ModelRequest } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { APIS } from '../../wire/apis/registry.ts';
import { withPlainNumbers } from '../../wire/exact-numbers.ts';
import { objectOf } from '../../wire/fields.ts';
import type { Codec } from '../../wire/model/codec.ts';
import { toSemanticReply, toSemanticRequest } from '../semantic/to-semantic.ts';
import type { SemanticRequest, SemanticResponse } from '../semantic/types.ts';
import type { ProviderAdapter } from '../types.ts';
import { replyFromSemantic } from './reply-for.ts';

type AdapterFactory = <Request = unknown, Response = unknown>() => ProviderAdapter<
  Request,
  Response
>;

const BUILT_IN = {
  openai: methodsFor('openai'),
  anthropic: methodsFor('anthropic'),
  google: methodsFor('google'),
};

export const normalizeOpenAIRequest = BUILT_IN.openai.normalizeRequest;
export const normalizeOpenAIResponse = BUILT_IN.openai.normalizeResponse;
export const normalizeAnthropicRequest = BUILT_IN.anthropic.normalizeRequest;
export const normalizeAnthropicResponse = BUILT_IN.anthropic.normalizeResponse;
export const normalizeGoogleRequest = BUILT_IN.google.normalizeRequest;
export const normalizeGoogleResponse = BUILT_IN.google.normalizeResponse;

/** Chat Completions and the Responses API, at OpenAI or a compatible provider. */
export const openAI: AdapterFactory = builtIn('openai');
export const anthropic: AdapterFactory = builtIn('anthropic');
export const google: AdapterFactory = builtIn('google');

/** For a client that already takes and gives the semantic shapes. */
export function semantic(): ProviderAdapter<SemanticRequest, SemanticResponse> {
  return {
    provider: 'semantic',
    normalizeRequest: plainCopy,
    normalizeResponse: plainCopy,
    replayResponse: plainCopy,
  };
}

/**
 * A built-in adapter's calls go by its codec, which keeps all that the semantic shapes leave out.
 * Null for a user's adapter, and for a built-in one with a method replaced.
 */
export function codecOf(adapter: ProviderAdapter, request: unknown): Codec | null {
  const [provider] =
    Object.entries(BUILT_IN).find(([, methods]) =>
      Object.entries(methods).every(([name, own]) => Reflect.get(adapter, name) === own),
    ) ?? [];
  return provider === undefined ? null : codecThat(provider, 'takes', request);
}

/** Throws ShapeError for a request that is not this API's. */
export function decodeSdkRequest(codec: Codec, request: JsonObject): ModelRequest {
  return codec.sdk.decodeRequest?.(request) ?? codec.decodeRequest(request, {});
}

/** A response or an event as the SDK would give it. */
export function withSdkFields({ sdk }: Codec, response: JsonObject): object {
  const plain = withPlainNumbers(response);
  return sdk.addFields?.(plain) ?? plain;
}

export function asBody(value: unknown): JsonObject {
  return objectOf(plainCopy(value as JsonObject));
}

function builtIn(provider: keyof typeof BUILT_IN): AdapterFactory {
  return (() => ({ provider, ...BUILT_IN[provider] })) as AdapterFactory;
}

function methodsFor(provider: string) {
  return {
    normalizeRequest: (request: unknown): SemanticRequest =>
      toSemanticRequest(decodeSdkRequest(codecThat(provider, 'takes', request), asBody(request))),
    normalizeResponse: (response: unknown): SemanticResponse => {
      const codec = codecThat(provider, 'gives', response);
      return toSemanticReply(codec.decodeReply(asBody(response), {}), { api: codec.name });
    },
    replayResponse: (response: SemanticResponse): object => {
      const codec = codecThat(provider, 'gives', {});
      return withSdkFields(codec, codec.encodeReply(replyFromSemantic(codec, response), {}));
    },
  };
}

function codecThat(provider: string, test: 'takes' | 'gives', value: unknown): Codec {
  const body = (isObject(value) ? value : {}) as JsonObject;
  return APIS.find(({ sdk }) => sdk.provider === provider && (sdk[test]?.(body) ?? true)) as Codec;
}
