import { fetchFailureOf, InfrastructureError } from '../../base/errors.ts';
import type { Fetch } from '../../types/environment.ts';
import type { ProviderFault } from '../../wire/http/faults.ts';
import type { Reading, WireCall } from '../../wire/protocol.ts';
import { forwardedResponse } from '../http/build-response.ts';
import { readBody } from '../http/read-body.ts';
import type { HeldRequest } from '../http/read-request.ts';
import { sendRequest } from '../http/send-request.ts';
import { teeResponse } from '../http/tee-response.ts';
import { retryAfterMs } from './retry-policy.ts';

export interface CallToAttempt {
  request: HeldRequest;
  wire: WireCall;
  /** Ends the call. The caller's own signal does not, so that the answer is still recorded. */
  signal: AbortSignal;
  /** A piece of a streamed answer has arrived. */
  onChunk: () => void;
}

type Attempt =
  /** The caller has seen nothing of it, so it can be tried again. */
  | { kind: 'fault'; fault: ProviderFault }
  /** A stream may yet turn out to be a fault. */
  | { kind: 'response'; response: Response; reading: Promise<Reading> };

/** One try at a live call. Rejects when `signal` aborts, and when another try could not help. */
export async function attemptCall(
  fetch: Fetch,
  { request, wire, signal, onChunk }: CallToAttempt,
): Promise<Attempt> {
  const broken = (kind: 'outage' | 'cut', cause: unknown): Attempt & { kind: 'fault' } => {
    if (signal.aborted || cause instanceof InfrastructureError) throw cause;
    return { kind: 'fault', fault: { kind, message: describeConnectionFault(cause) } };
  };

  let original: Response;
  try {
    original = await sendRequest(fetch, request, signal);
  } catch (cause) {
    return broken('outage', cause);
  }
  const { status, headers } = original;
  const contentType = headers.get('content-type') ?? '';
  const read = (body: Uint8Array): Reading => wire.readResponse({ status, contentType, body });

  if (original.ok && (wire.streamed || contentType.includes('event-stream'))) {
    const { response, body } = teeResponse(original, request.caller.signal, onChunk);
    const reading = body.then(read, (cause: unknown) => broken('cut', cause));
    return { kind: 'response', response, reading };
  }

  let body: Uint8Array;
  try {
    body = await readBody('response', original);
  } catch (cause) {
    return broken('outage', cause);
  }
  const reading = read(body);
  if (reading.kind === 'answer') {
    const response = forwardedResponse(original, body);
    return { kind: 'response', response, reading: Promise.resolve(reading) };
  }
  const { fault } = reading;
  return {
    kind: 'fault',
    fault: { ...fault, retryAfterMs: retryAfterMs(headers, Date.now()) ?? fault.retryAfterMs },
  };
}

function describeConnectionFault(thrown: unknown): string {
  const { HTTPS_PROXY, https_proxy, NODE_USE_ENV_PROXY } = process.env;
  const hint =
    (HTTPS_PROXY || https_proxy) && !NODE_USE_ENV_PROXY
      ? '. To go through HTTPS_PROXY, set NODE_USE_ENV_PROXY=1 and use Node 24'
      : '';
  return `The connection failed (${fetchFailureOf(thrown)})${hint}`;
}
