import type { Api, ModelReply, ModelRequest } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';

/** What a URL says about a call, for the APIs that put it there. */
export interface Route {
  model?: string;
  streamed?: boolean;
  /** A stream is to be one JSON list, not server-sent events. */
  eventsAsArray?: boolean;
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
  route(pathname: string, query: URLSearchParams): Route | null;
  decodeRequest(body: JsonObject, route: Route): ModelRequest;
  decodeReply(response: JsonObject, request: JsonObject): ModelReply;
  encodeReply(reply: ModelReply, request: JsonObject): JsonObject;
  /** Null when the stream stops short of its end. */
  joinStream(stream: EventStream, request: JsonObject): JsonObject | null;
  splitStream(response: JsonObject, request: JsonObject): JsonObject[];
  writeEvents(events: JsonObject[]): string;
  /** A 400 of our own, in the shape from which the API's SDKs read a message. */
  errorBody: (message: string) => JsonObject;
}
