import type { JsonValue } from '../../types/json.ts';
import { parseExactly, stringifyExactly } from '../../wire/exact-numbers.ts';
import type { HttpRequest } from '../../wire/protocol.ts';
import { decompress } from './decompress.ts';
import { checkBodySize, readBody } from './read-body.ts';

/** A request held in memory, so that it can be matched, and sent more than once. */
export interface HeldRequest extends HttpRequest {
  headers: Headers;
  /** Stays as it is when a stage replaces `body`. */
  bodyAsSent?: Uint8Array;
  /** Holds the caller's signal. A Request's signal goes quiet once the Request is collected. */
  caller: { signal?: AbortSignal | null };
}

/** Reads the arguments of `fetch`. */
export async function readRequest(
  input: string | URL | Request,
  init?: RequestInit,
): Promise<HeldRequest> {
  // What the SDKs pass. Going by way of a Request and its stream would cost more than the replay.
  if ((typeof input === 'string' || input instanceof URL) && typeof init?.body === 'string') {
    checkBodySize('request', Buffer.byteLength(init.body));
    const method = init.method?.toUpperCase() ?? 'GET';
    const headers = init.headers instanceof Headers ? init.headers : new Headers(init.headers);
    return hold({ method, url: input, headers }, Buffer.from(init.body), init);
  }
  const request = input instanceof Request && !init ? input : new Request(input, init);
  return hold(request, await readBody('request', request), request);
}

function hold(
  { method, url, headers }: { method: string; url: string | URL; headers: Headers },
  body: Uint8Array,
  caller: HeldRequest['caller'],
): HeldRequest {
  const contentType = headers.get('content-type') ?? '';
  const encoding = headers.get('content-encoding');
  const decompressed = encoding ? decompress(body, encoding) : undefined;
  return {
    method,
    url: new URL(url),
    headers,
    contentType,
    body,
    bodyAsSent: body,
    decompressed,
    caller,
  };
}

export function urlOf(input: string | URL | Request): string {
  return input instanceof Request ? input.url : String(input);
}

/** The body as JSON, with its long numbers kept. Undefined if it is none. */
export function jsonOf({ decompressed, body }: HeldRequest): JsonValue | undefined {
  return parseExactly(new TextDecoder().decode(decompressed ?? body));
}

/** The same request with another body, which is not compressed. */
export function withJson(request: HeldRequest, json: JsonValue): HeldRequest {
  const headers = new Headers(request.headers);
  headers.delete('content-encoding');
  return {
    ...request,
    headers,
    body: Buffer.from(stringifyExactly(json)),
    decompressed: undefined,
  };
}
