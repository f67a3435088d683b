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

/** A call's request, to be read on demand as older recordings hold it. It is private, since nothing redacts it. */
class Source {
  readonly #sent: HttpRequest;
  readonly #decoded: HttpRequest;

  constructor(sent: HttpRequest, decoded: HttpRequest) {
    this.#sent = sent;
    this.#decoded = decoded;
  }

  read({ decoded, unread }: { decoded: boolean; unread: boolean }): Call {
    return readAsItIs(decoded ? this.#decoded : this.#sent, unread).call;
  }
}

/** A symbol goes along when a call is copied, but is never stored or compared. */
const SOURCE = Symbol('source');
type SourcedCall = Call & { [SOURCE]?: Source };

/** Recordings may hold a call to any other API, or to Bedrock, as a call to another endpoint. */
const ALWAYS_READ = /\/(?:chat\/completions|responses|messages)\/?$|:\w+$/;

/** A model call if one of the APIs reads it, and else a call to another endpoint of a provider. */
export function readCall(request: HttpRequest): WireCall {
  const { body, decompressed = body, contentType } = request;
  const form = decompressed.length > 0 ? readForm(decompressed, contentType) : null;
  const plain = form ? Buffer.from(JSON.stringify(form)) : inUtf8(decompressed, contentType);
  const sent = utf8.decode(plain);
  const text = form ? sent : withExactNumbers(sent);
  const bytes = text === sent ? plain : Buffer.from(text);
  const decoded =
    bytes === body ? request : { ...request, body: bytes, ...(form && { contentType: '' }) };
  const wire = readAsItIs(decoded, false, text);
  if (bytes !== body || (wire.call.kind === 'model' && !ALWAYS_READ.test(request.url.pathname)))
    (wire.call as SourcedCall)[SOURCE] = new Source(request, decoded);
  return wire;
}

/** Parsing would round a 19-digit id, and two requests that differ in it would match. */
function withExactNumbers(text: string): string {
  const marked = /^\s*[[{]/.test(text) ? markLongNumbers(text) : text;
  return marked === text || parseJson(text) === undefined ? text : marked;
}

/** Which of the older forms a recorded call may be in. Calls of one form give the same text. */
export function formOf({ kind, address }: Call): string {
  return `${kind === 'provider'} ${address === undefined}`;
}

/**
 * The call in the form of a recorded one. One with no `address` has its body as it was sent, and one
 * that was recorded before its API was read is a call to another endpoint.
 */
export function inFormOf(recorded: Pick<Call, 'kind' | 'address'>, call: SourcedCall): Call {
  const decoded = recorded.address !== undefined;
  const unread = recorded.kind === 'provider';
  if (decoded && (!unread || call.kind !== 'model')) return call;
  const older = call[SOURCE]?.read({ decoded, unread }) ?? call;
  if (decoded) return older;
  const { address: _address, ...rest } = older;
  return rest;
}

function readAsItIs(
  request: HttpRequest,
  unread: boolean,
  text = utf8.decode(request.body),
): WireCall {
  const json = request.method.toUpperCase() === 'POST' ? parseJson(text) : undefined;
  const body = isObject(json) ? json : null;
  const isRead = body && (!unread || ALWAYS_READ.test(request.url.pathname));
  const wire = (isRead ? readModelCall(request, body) : null) ?? readProviderCall(request, body);
  wire.call.address = addressOf(request, body, wire.call.kind === 'model');
  return wire;
}
