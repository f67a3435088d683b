import { isObject, plainCopy } from '../../base/json.ts';
import { within } from '../../recording/format/stored-fields.ts';
import type { Call, ModelReply } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { ShapeError } from '../../wire/fields.ts';
import { faultWithin } from '../../wire/http/faults.ts';
import type { Codec } from '../../wire/model/codec.ts';
import { fromSemanticRequest, fromSemanticResponse } from '../semantic/from-semantic.ts';
import { asSemanticRequest, asSemanticResponse } from '../semantic/read-semantic.ts';
import { toSemanticAnswer } from '../semantic/to-semantic.ts';
import type { LiveAnswer } from '../session/recorder.ts';
import { type NotedExchange, withCost } from '../store/exchange.ts';
import type { ProviderAdapter } from '../types.ts';
import { asBody, codecOf, decodeSdkRequest, withSdkFields } from './adapters.ts';
import { replyFor } from './reply-for.ts';

/** One call of a wrapped function, in the recorder's terms. */
export interface TranslatedCall {
  /** A copy: agents go on to change the list of messages that they sent. */
  call: Call;
  readResponse: (response: unknown) => LiveAnswer;
  /** Absent where the adapter knows no streams. Null for a stream that stops short of its end. */
  readStream?: (events: JsonObject[]) => LiveAnswer | null;
  writeResponse(reply: ModelReply, recorded: NotedExchange): unknown;
}

export function translateCall(adapter: ProviderAdapter, request: unknown): TranslatedCall {
  const codec = codecOf(adapter, request);
  return codec ? byCodec(codec, request) : byAdapter(adapter, request);
}

function byAdapter(adapter: ProviderAdapter, request: unknown): TranslatedCall {
  const checked = <T>(method: string, value: unknown, read: (value: unknown) => T): T =>
    within(`${adapter.provider}.${method}()`, plainCopy(value), read);
  return {
    call: fromSemanticRequest(
      checked('normalizeRequest', adapter.normalizeRequest(request), asSemanticRequest),
    ),
    readResponse(response) {
      const given = adapter.normalizeResponse(response);
      const reply = fromSemanticResponse(checked('normalizeResponse', given, asSemanticResponse));
      return { answer: { kind: 'reply', reply } };
    },
    writeResponse(reply, { turn, costUsd }): unknown {
      const response = toSemanticAnswer({ kind: 'reply', reply }, turn.call);
      return adapter.replayResponse(plainCopy(withCost(response, costUsd)));
    },
  };
}

function byCodec(codec: Codec, request: unknown): TranslatedCall {
  const api = codec.name;
  const { stripFields = (response) => response } = codec.sdk;
  const json = plainCopy(request as JsonValue | undefined) ?? null;
  const body = isObject(json) ? json : {};
  const call: Call = ifShaped(() => decodeSdkRequest(codec, body)) ?? {
    kind: 'provider',
    method: 'POST',
    path: '/',
    body: { json },
  };

  /** What is no model's reply, such as embeddings, is kept as it is. */
  function read(given: JsonValue): LiveAnswer {
    const whole = isObject(given) ? stripFields(given) : given;
    const fault = faultWithin(whole) !== null;
    const isReply = !fault && call.kind === 'model';
    const reply = isReply && ifShaped(() => codec.decodeReply(asBody(whole), body));
    if (reply) return { answer: { kind: 'reply', reply } };
    const contentType = 'application/json';
    return { answer: { kind: 'http', status: 200, contentType, body: { json: whole } }, fault };
  }

  return {
    call,
    readResponse: (response) => read(plainCopy(response as JsonValue | undefined) ?? null),
    readStream(given) {
      const events = given.map(stripFields);
      const whole = ifShaped(() => codec.joinStream({ events, done: false }, body));
      const outcome = whole && read(whole);
      if (outcome?.answer.kind !== 'reply') return null;
      return body.stream === true ? outcome : { ...outcome, streamed: true };
    },
    writeResponse(reply, recorded) {
      const whole = codec.encodeReply(replyFor(api, reply, recorded.turn.call), body);
      const { call: was } = recorded.turn;
      const wasStreamed = recorded.streamed && was.kind === 'model' && was.api === api;
      return body.stream === true || wasStreamed
        ? streamOf(codec.splitStream(whole, body).map((event) => withSdkFields(codec, event)))
        : withSdkFields(codec, whole);
    },
  };
}

function ifShaped<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof ShapeError) return null;
    throw error;
  }
}

/** With the `controller` that the streams of OpenAI's and Anthropic's SDKs have. */
function streamOf(events: readonly object[]): AsyncIterable<object> {
  const controller = new AbortController();
  async function* replay(): AsyncGenerator<object> {
    for (const event of events) if (!controller.signal.aborted) yield event;
  }
  return Object.assign(replay(), { controller });
}
