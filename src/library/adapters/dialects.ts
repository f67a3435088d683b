import type { Api, ModelRequest } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { anthropic } from '../../wire/apis/anthropic/codec.ts';
import { gemini } from '../../wire/apis/gemini/codec.ts';
import { openAiChat } from '../../wire/apis/openai-chat/codec.ts';
import { openAiResponses } from '../../wire/apis/openai-responses/codec.ts';
import { objectsOf, omit, textOf } from '../../wire/fields.ts';
import type { Codec } from '../../wire/model/codec.ts';
import { geminiBody, geminiResponse } from './gemini-sdk.ts';

/** One API as its SDK's methods take and give it, which differs a little from the wire. */
export interface Dialect {
  api: Api;
  codec: Codec;
  /** Throws ShapeError for a request that is not this API's. */
  decodeRequest(request: JsonObject): ModelRequest;
  /** Takes off what the SDK added to a response or an event. */
  stripSdkFields(response: JsonObject): JsonObject;
  /** Adds what the SDK would. */
  addSdkFields(response: JsonObject): object;
}

const same = (response: JsonObject): JsonObject => response;

export const CHAT: Dialect = {
  api: 'openai-chat',
  codec: openAiChat,
  decodeRequest: (request) => openAiChat.decodeRequest(request, {}),
  stripSdkFields: same,
  addSdkFields: same,
};

export const RESPONSES: Dialect = {
  api: 'openai-responses',
  codec: openAiResponses,
  decodeRequest: (request) => openAiResponses.decodeRequest(request, {}),
  stripSdkFields: same,
  addSdkFields(response) {
    if (response.object !== 'response') return response;
    const texts = objectsOf(response.output)
      .flatMap((item) => (item.type === 'message' ? objectsOf(item.content) : []))
      .map((part) => (part.type === 'output_text' ? textOf(part.text) : ''));
    return { ...response, output_text: texts.join('') };
  },
};

export const ANTHROPIC: Dialect = {
  api: 'anthropic',
  codec: anthropic,
  // The codec wants a model, which the wrapped function may add later.
  decodeRequest: (request) => ({
    ...anthropic.decodeRequest(request, { model: 'any' }),
    model: textOf(request.model),
  }),
  stripSdkFields: same,
  addSdkFields: same,
};

export const GEMINI: Dialect = {
  api: 'gemini',
  codec: gemini,
  decodeRequest: (request) =>
    gemini.decodeRequest(geminiBody(request), { model: textOf(request.model) }),
  // It holds the response's headers.
  stripSdkFields: (response) => omit(response, 'sdkHttpResponse'),
  addSdkFields: geminiResponse,
};
