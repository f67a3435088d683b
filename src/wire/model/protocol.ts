import type { ModelRequest, Part } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { APIS } from '../apis/registry.ts';
import { stringifyExactly } from '../exact-numbers.ts';
import { mapFields, ShapeError } from '../fields.ts';
import { writeVerbatim } from '../http/read-response.ts';
import type { Protocol, ValueMapper, WireCall } from '../protocol.ts';
import type { Codec, UrlFacts } from './codec.ts';
import { modelIdentity } from './identity.ts';
import { needsProviderState } from './provider-state.ts';
import { readModelResponse } from './read-reply.ts';

/** Calls to the APIs in the registry, which are read into messages and parts. */
export const modelProtocol: Protocol<ModelRequest> = {
  identity: modelIdentity,
  size: ({ messages }) => messages.length,
  mapValues: (call, map) => ({
    ...(call.address ? mapFields(call, ['address'], map) : call),
    system: call.system.map((part) => mapPartValues(part, map)),
    tools: call.tools.map((tool) => mapFields(tool, ['description', 'schema', 'extra'], map)),
    messages: call.messages.map((message) => ({
      ...mapFields(message, ['extra'], map),
      parts: message.parts.map((part) => mapPartValues(part, map)),
    })),
    params: map(call.params, 'params'),
  }),
  needsProviderState,
  asksModel: () => true,
};

export function mapPartValues(part: Part, map: ValueMapper): Part {
  return mapFields(part, ['text', 'args', 'content', 'value', 'extra'], map);
}

/** Null when the path or the body is no API's. */
export function readModelCall(url: URL, body: JsonObject): WireCall | null {
  const pathname = url.pathname.replace(/\/$/, '');
  for (const codec of APIS) {
    const route = codec.route(pathname, url.searchParams);
    try {
      if (route) return framed(codec, route, body);
    } catch (error) {
      if (!(error instanceof ShapeError)) throw error;
    }
  }
  return null;
}

function framed(codec: Codec, route: UrlFacts, body: JsonObject): WireCall {
  const streamed = route.streamed ?? body.stream === true;
  return {
    call: codec.decodeRequest(body, route),
    streamed,
    errorBody: codec.errorBody,
    readResponse: (response) => readModelResponse(response, codec, body),
    writeResponse(answer) {
      if (answer.kind === 'http') return writeVerbatim(answer);
      const whole = codec.encodeReply(answer.reply, body);
      const events = streamed ? codec.splitStream(whole, body) : null;
      return events && !route.eventsAsArray
        ? { status: 200, contentType: 'text/event-stream', body: codec.writeEvents(events) }
        : { status: 200, contentType: 'application/json', body: stringifyExactly(events ?? whole) };
    },
  };
}
