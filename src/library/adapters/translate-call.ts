import { isObject, plainCopy } from '../../base/json.ts';
import { within } from '../../recording/format/stored-fields.ts';
import type { Call, ModelReply } from '../../types/exchange.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { withPlainNumbers } from '../../wire/exact-numbers.ts';
import { ShapeError } from '../../wire/fields.ts';
import { faultWithin } from '../../wire/http/faults.ts';
import { fromSemanticRequest, fromSemanticResponse } from '../semantic/from-semantic.ts';
import { asSemanticRequest, asSemanticResponse } from '../semantic/read-semantic.ts';
import { toSemanticAnswer } from '../semantic/to-semantic.ts';
import type { Outcome } from '../session/recorder.ts';
import { type NotedExchange, withCost } from '../store/exchange.ts';
import type { ProviderAdapter } from '../types.ts';
import { asBody, dialectOf } from './adapters.ts';
import type { Dialect } from './dialects.ts';
import { replyFor } from './reply-for.ts';

/** One call of a wrapped function, in the recorder's terms. */
export interface TranslatedCall {
  /** A copy: agents go on to change the list of messages that they sent. */
  call: Call;
  readResponse: (response: unknown) => Outcome;
  /** Absent where the adapter knows no streams. Null for a stream that stops short of its end. */
  readStream?: (events: JsonObject[]) => Outcome | null;
  writeResponse(reply: ModelReply, recorded: NotedExchange): unknown;
}

export function translateCall(adapter: ProviderAdapter, request: unknown): TranslatedCall {
  const dialect = dialectOf(adapter, request);
  return dialect ? byCodec(dialect, request) : byAdapter(adapter, request);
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

function byCodec(dialect: Dialect, request: unknown): TranslatedCall {
  const { api, codec } = dialect;
  const json = plainCopy(request as JsonValue | undefined) ?? null;
  const body = isObject(json) ? json : {};
  const call: Call = ifShaped(() => dialect.decodeRequest(body)) ?? {
    kind: 'provider',
    method: 'POST',
    path: '/',
    body: { json },
  };

  /** What is no model's reply, such as embeddings, is kept as it is. */
  function read(given: JsonValue): Outcome {
    const whole = isObject(given) ? dialect.stripSdkFields(given) : given;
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
      const events = given.map((event) => dialect.stripSdkFields(event));
      const whole = ifShaped(() => codec.joinStream({ events, done: false }, body));
      const outcome = whole && read(whole);
      if (outcome?.answer.kind !== 'reply') return null;
      return body.stream === true ? outcome : { ...outcome, streamed: true };
    },
    writeResponse(reply, recorded) {
      const whole = codec.encodeReply(replyFor(api, reply, recorded.turn.call), body);
      const addSdkFields = (response: JsonObject): object =>
        dialect.addSdkFields(withPlainNumbers(response));
      const streamed =
        body.stream === true ||
        (recorded.streamed &&
          recorded.turn.call.kind === 'model' &&
          recorded.turn.call.api === api);
      return streamed
        ? streamOf(codec.splitStream(whole, body).map(addSdkFields))
        : addSdkFields(whole);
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
