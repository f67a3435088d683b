import type { ModelReply, ModelRequest, Part } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { APIS } from '../apis/registry.ts';
import { stringifyExactly } from '../exact-numbers.ts';
import { mapFields, ShapeError } from '../fields.ts';
import { writeVerbatim } from '../http/read-response.ts';
import type { HttpRequest, HttpResponse, Protocol, ValueMapper, WireCall } from '../protocol.ts';
import type { Codec, Route } from './codec.ts';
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
export function readModelCall({ url, headers }: HttpRequest, body: JsonObject): WireCall | null {
  const pathname = url.pathname.replace(/\/$/, '');
  for (const codec of APIS) {
    const route = codec.route(pathname, { url, headers, body });
    try {
      if (route) return framed(codec, route, body);
    } catch (error) {
      if (!(error instanceof ShapeError)) throw error;
    }
  }
  return null;
}

function framed(codec: Codec, route: Route, body: JsonObject): WireCall {
  const { framing, streamed = body.stream === true } = route;
  const write = (reply: ModelReply): HttpResponse<string | Uint8Array> => {
    const whole = codec.encodeReply(reply, body);
    if (!streamed)
      return { status: 200, contentType: 'application/json', body: stringifyExactly(whole) };
    const events = codec.splitStream(whole, body);
    return { status: 200, contentType: framing.contentType, body: framing.write(events, reply) };
  };
  return {
    call: codec.decodeRequest(body, route),
    streamed,
    errorBody: framing.errorBody ?? codec.errorBody,
    readResponse: (response) => readModelResponse(response, { codec, framing, request: body }),
    writeResponse: (answer) => ({
      ...(answer.kind === 'http' ? writeVerbatim(answer) : write(answer.reply)),
      ...(framing.headers && { headers: framing.headers(answer) }),
    }),
  };
}
