import { isObject, plainCopy } from '../../base/json.ts';
import type { JsonObject } from '../../types/json.ts';
import { withPlainNumbers } from '../../wire/exact-numbers.ts';
import { objectOf } from '../../wire/fields.ts';
import { toSemanticReply, toSemanticRequest } from '../semantic/to-semantic.ts';
import type { SemanticRequest, SemanticResponse } from '../semantic/types.ts';
import type { ProviderAdapter } from '../types.ts';
import { ANTHROPIC, CHAT, type Dialect, GEMINI, RESPONSES } from './dialects.ts';
import { replyFromSemantic } from './reply-for.ts';

export function normalizeOpenAIRequest(request: unknown): SemanticRequest {
  return normalizeRequest(openAiDialect(request), request);
}

export function normalizeOpenAIResponse(response: unknown): SemanticResponse {
  return normalizeResponse(isObject(response) && 'output' in response ? RESPONSES : CHAT, response);
}

export function normalizeAnthropicRequest(request: unknown): SemanticRequest {
  return normalizeRequest(ANTHROPIC, request);
}

export function normalizeAnthropicResponse(response: unknown): SemanticResponse {
  return normalizeResponse(ANTHROPIC, response);
}

export function normalizeGoogleRequest(request: unknown): SemanticRequest {
  return normalizeRequest(GEMINI, request);
}

export function normalizeGoogleResponse(response: unknown): SemanticResponse {
  return normalizeResponse(GEMINI, response);
}

const BUILT_IN = {
  openai: {
    normalizeRequest: normalizeOpenAIRequest,
    normalizeResponse: normalizeOpenAIResponse,
    replayResponse: (response: SemanticResponse) => replayResponse(CHAT, response),
  },
  anthropic: {
    normalizeRequest: normalizeAnthropicRequest,
    normalizeResponse: normalizeAnthropicResponse,
    replayResponse: (response: SemanticResponse) => replayResponse(ANTHROPIC, response),
  },
  google: {
    normalizeRequest: normalizeGoogleRequest,
    normalizeResponse: normalizeGoogleResponse,
    replayResponse: (response: SemanticResponse) => replayResponse(GEMINI, response),
  },
};

/** Chat Completions and the Responses API, at OpenAI or a compatible provider. */
export function openAI<Request = unknown, Response = unknown>(): ProviderAdapter<
  Request,
  Response
> {
  return builtIn('openai');
}

export function anthropic<Request = unknown, Response = unknown>(): ProviderAdapter<
  Request,
  Response
> {
  return builtIn('anthropic');
}

export function google<Request = unknown, Response = unknown>(): ProviderAdapter<
  Request,
  Response
> {
  return builtIn('google');
}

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
export function dialectOf(adapter: ProviderAdapter, request: unknown): Dialect | null {
  const is = (provider: keyof typeof BUILT_IN): boolean =>
    Object.entries(BUILT_IN[provider]).every(([name, own]) => Reflect.get(adapter, name) === own);
  if (is('openai')) return openAiDialect(request);
  if (is('anthropic')) return ANTHROPIC;
  return is('google') ? GEMINI : null;
}

export function asBody(value: unknown): JsonObject {
  return objectOf(plainCopy(value as JsonObject));
}

function builtIn<Request, Response>(
  provider: keyof typeof BUILT_IN,
): ProviderAdapter<Request, Response> {
  return { provider, ...BUILT_IN[provider] } as ProviderAdapter<Request, Response>;
}

function openAiDialect(request: unknown): Dialect {
  return isObject(request) && 'messages' in request ? CHAT : RESPONSES;
}

function normalizeRequest(dialect: Dialect, request: unknown): SemanticRequest {
  return toSemanticRequest(dialect.decodeRequest(asBody(request)));
}

function normalizeResponse(dialect: Dialect, response: unknown): SemanticResponse {
  return toSemanticReply(dialect.codec.decodeReply(asBody(response), {}), dialect);
}

function replayResponse(dialect: Dialect, response: SemanticResponse): object {
  const reply = replyFromSemantic(dialect.api, response);
  return dialect.addSdkFields(withPlainNumbers(dialect.codec.encodeReply(reply, {})));
}
