import { isObject } from '../../base/json.ts';
import type { JsonObject } from '../../types/json.ts';
import { parseExactly, withPlainNumbers } from '../exact-numbers.ts';
import { objectsOf, ShapeError } from '../fields.ts';
import { readEvents } from '../http/event-stream.ts';
import { cutShort, faultWithin, notAReply } from '../http/faults.ts';
import { failed, faultInStream, readRefusal } from '../http/read-response.ts';
import type { HttpResponse, Reading } from '../protocol.ts';
import type { Codec, Framing } from './codec.ts';

interface Asked {
  codec: Codec;
  framing: Framing;
  request: JsonObject;
}

export function readModelResponse(response: HttpResponse, asked: Asked): Reading {
  if (response.status >= 300) return readRefusal(response);
  const text = new TextDecoder().decode(response.body);
  try {
    return readReply(response.body, text, asked);
  } catch (error) {
    if (error instanceof ShapeError) return failed(notAReply(text));
    throw error;
  }
}

/** Goes by the body and not by its content type, which providers and proxies get wrong. */
function readReply(body: Uint8Array, text: string, { codec, framing, request }: Asked): Reading {
  const framed = framing.read?.(body);
  const json = framed ? undefined : parseExactly(text);
  let whole = isObject(json) ? json : null;
  if (whole === null) {
    const stream = Array.isArray(json)
      ? { events: objectsOf(json), done: false, broken: false }
      : (framed ?? readEvents(text));
    if (stream === null) return failed(looksCut(text) ? cutShort() : notAReply(text));
    const fault = faultInStream(stream);
    if (fault) return failed(fault);
    whole = codec.joinStream(stream, request);
    if (whole === null) return failed(cutShort());
  }
  const fault = faultWithin(whole) ?? faultWithin({ error: codec.errorIn?.(whole) ?? null });
  if (fault) return failed(fault);
  const reply = withPlainNumbers(codec.decodeReply(whole, request));
  return { kind: 'answer', answer: { kind: 'reply', reply } };
}

/** The start of JSON or of an event stream, or nothing at all. */
function looksCut(text: string): boolean {
  const start = text.trimStart().slice(0, 6);
  return (
    /^[{[:]/.test(start) ||
    ['data:', 'event:'].some((field) => field.startsWith(start.slice(0, field.length)))
  );
}
