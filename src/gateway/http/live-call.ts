import { InfrastructureError } from '../../base/errors.ts';
import type { Fetch } from '../../types/environment.ts';
import type { HttpResponse, WireCall } from '../../wire/protocol.ts';
import { forwardedResponse } from './build-response.ts';
import { headersForProvider } from './forward-headers.ts';
import { readBody } from './read-body.ts';
import type { HeldRequest } from './read-request.ts';

const MAX_REDIRECTS = 5;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** A request, and what its protocol read from it. */
export interface GatewayCall {
  request: HeldRequest;
  wire: WireCall;
}

export interface LiveResponse {
  /** For the caller. */
  response: Response;
  /** The body is still arriving. */
  streaming: boolean;
  /** The same response, whole. Rejects when a stream breaks. */
  received: Promise<HttpResponse>;
}

/** One try at a call. `signal` ends it; the caller's own does not, so that it is still recorded. */
export async function makeLiveCall(
  fetch: Fetch,
  { request, wire }: GatewayCall,
  signal: AbortSignal,
  onChunk?: () => void,
): Promise<LiveResponse> {
  const original = await sendRequest(fetch, request, signal);
  const contentType = original.headers.get('content-type') ?? '';
  const streaming = original.ok && (wire.streamed || contentType.includes('event-stream'));
  const { forCaller, whole } = streaming
    ? teeBody(original, request.caller.signal, onChunk)
    : await readBody('response', original).then((body) => ({ forCaller: body, whole: body }));
  return {
    response: forwardedResponse(original, forCaller),
    streaming,
    received: Promise.resolve(whole).then((body) => ({
      status: original.status,
      contentType,
      body,
    })),
  };
}

/**
 * Sends a request once. Redirects are followed here, and only within the origin: `fetch` would
 * drop `authorization` on its way to another host, but hand it `x-api-key` and the prompt.
 */
async function sendRequest(
  fetch: Fetch,
  request: HeldRequest,
  signal: AbortSignal,
): Promise<Response> {
  const headers = headersForProvider(request.headers);
  let { url, method } = request;
  for (let redirects = 0; ; redirects++) {
    const body = method === 'GET' || method === 'HEAD' ? null : request.body;
    const response = await fetch(url, { method, headers, body, signal, redirect: 'manual' });
    const location = response.headers.get('location');
    if (location === null || !REDIRECT_STATUSES.includes(response.status)) return response;

    await response.body?.cancel();
    url = new URL(location, url);
    if (response.status === 303) method = 'GET';
    if (url.origin !== request.url.origin) {
      throw new InfrastructureError(
        `${request.url.origin} redirects to ${url.origin}, and a key is never passed on to another address. If you trust that one, make it the base URL.`,
      );
    }
    if (redirects === MAX_REDIRECTS) {
      throw new InfrastructureError(
        `${url.host} redirected a call more than ${MAX_REDIRECTS} times. Check the base URL.`,
      );
    }
  }
}

/**
 * Passes a live body on as it arrives, and reads it to its end even if the caller cancels or
 * aborts. `whole` rejects when the connection breaks, and so does the caller's stream.
 */
function teeBody(
  original: Response,
  callerSignal?: AbortSignal | null,
  onChunk?: () => void,
): { forCaller: ReadableStream<Uint8Array>; whole: Promise<Uint8Array> } {
  let caller: ReadableStreamDefaultController<Uint8Array> | undefined;
  const stream = new ReadableStream<Uint8Array>({
    start: (controller) => void (caller = controller),
    cancel: () => (caller = undefined),
  });
  const breakOff = (reason: unknown): void => {
    caller?.error(reason);
    caller = undefined;
  };
  const onAbort = (): void => breakOff(callerSignal?.reason);
  callerSignal?.addEventListener('abort', onAbort);

  const whole = readBody('response', original, (chunk) => {
    onChunk?.();
    caller?.enqueue(chunk);
  });
  void whole
    .then(() => caller?.close(), breakOff)
    .finally(() => callerSignal?.removeEventListener('abort', onAbort));
  return { forCaller: stream, whole };
}
