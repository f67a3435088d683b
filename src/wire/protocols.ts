import { isObject, parseJson } from '../base/json.ts';
import type { Call } from '../types/exchange.ts';
import { markLongNumbers } from './exact-numbers.ts';
import { inUtf8, readForm } from './http/decode-body.ts';
import { modelProtocol, readModelCall } from './model/protocol.ts';
import type { HttpRequest, Protocol, WireCall } from './protocol.ts';
import { addressOf } from './provider/address.ts';
import { providerProtocol, readProviderCall } from './provider/protocol.ts';
import { serviceProtocol } from './service/protocol.ts';

const PROTOCOLS: { [Kind in Call['kind']]: Protocol<Call & { kind: Kind }> } = {
  model: modelProtocol,
  provider: providerProtocol,
  service: serviceProtocol,
};

const utf8 = new TextDecoder();

export function protocolOf(call: Call): Protocol<Call> {
  return PROTOCOLS[call.kind];
}

/** A decoded call's request, read on demand. It is private, since nothing redacts it. */
class Undecoded {
  readonly #request: HttpRequest;

  constructor(request: HttpRequest) {
    this.#request = request;
  }

  read(): Call {
    return readAsItIs(this.#request).call;
  }
}

/** A symbol goes along when a call is copied, but is never stored or compared. */
const UNDECODED = Symbol('undecoded');
type DecodedCall = Call & { [UNDECODED]?: Undecoded };

/** A model call if one of the APIs reads it, and else a call to another endpoint of a provider. */
export function readCall(request: HttpRequest): WireCall {
  const { body, decompressed = body, contentType } = request;
  const form = decompressed.length > 0 ? readForm(decompressed, contentType) : null;
  const decoded = form
    ? Buffer.from(JSON.stringify(form))
    : withExactNumbers(inUtf8(decompressed, contentType));
  if (decoded === body) return readAsItIs(request);
  const wire = readAsItIs({ ...request, body: decoded, ...(form && { contentType: '' }) });
  (wire.call as DecodedCall)[UNDECODED] = new Undecoded(request);
  return wire;
}

/** Parsing would round a 19-digit id, and two requests that differ in it would match. */
function withExactNumbers(body: Uint8Array): Uint8Array {
  const text = utf8.decode(body);
  const marked = /^\s*[[{]/.test(text) ? markLongNumbers(text) : text;
  return marked === text || parseJson(text) === undefined ? body : Buffer.from(marked);
}

/** The call as recordings that have no `address` hold it: without one, and with its body as sent. */
export function inOlderForm(call: DecodedCall): Call {
  const { address: _address, ...older } = call[UNDECODED]?.read() ?? call;
  return older;
}

function readAsItIs(request: HttpRequest): WireCall {
  const json =
    request.method.toUpperCase() === 'POST' ? parseJson(utf8.decode(request.body)) : undefined;
  const body = isObject(json) ? json : null;
  const wire = (body && readModelCall(request.url, body)) ?? readProviderCall(request, body);
  wire.call.address = addressOf(request, body, wire.call.kind === 'model');
  return wire;
}
