import { isObject, parseJson } from '../base/json.ts';
import type { Call } from '../types/exchange.ts';
import { modelProtocol, readModelCall } from './model/protocol.ts';
import type { HttpRequest, Protocol, WireCall } from './protocol.ts';
import { addressOf } from './provider/address.ts';
import { providerProtocol, readProviderCall } from './provider/protocol.ts';

const PROTOCOLS: { [Kind in Call['kind']]: Protocol<Call & { kind: Kind }> } = {
  model: modelProtocol,
  provider: providerProtocol,
};

const utf8 = new TextDecoder();

export function protocolOf(call: Call): Protocol<Call> {
  return PROTOCOLS[call.kind];
}

/** A model call if one of the APIs reads it, and else a call to another endpoint of a provider. */
export function readCall(request: HttpRequest): WireCall {
  const json =
    request.method.toUpperCase() === 'POST' ? parseJson(utf8.decode(request.body)) : undefined;
  const body = isObject(json) ? json : null;
  const wire = (body && readModelCall(request.url, body)) ?? readProviderCall(request, body);
  wire.call.address = addressOf(request, body, wire.call.kind === 'model');
  return wire;
}
