import { fetchFailureOf, InfrastructureError } from '../../base/errors.ts';
import type { Fetch } from '../../types/environment.ts';
import type { ProviderFault } from '../../wire/http/faults.ts';
import type { Reading } from '../../wire/protocol.ts';
import { type GatewayCall, type LiveResponse, makeLiveCall } from '../http/live-call.ts';
import { plainerRequest } from './plainer-request.ts';
import { retryAfterMs } from './retry-policy.ts';

export interface CallToAttempt extends GatewayCall {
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
export async function attemptCall(fetch: Fetch, call: CallToAttempt): Promise<Attempt> {
  const { wire, signal, onChunk } = call;
  const broken = (kind: 'outage' | 'cut', cause: unknown): Attempt & { kind: 'fault' } => {
    if (signal.aborted || cause instanceof InfrastructureError) throw cause;
    return { kind: 'fault', fault: { kind, message: describeConnectionFault(cause) } };
  };

  let live: LiveResponse;
  try {
    live = await makeLiveCall(fetch, call, signal, onChunk);
  } catch (cause) {
    return broken('outage', cause);
  }
  const { response, streaming, received } = live;
  const reading = received.then(wire.readResponse, (cause: unknown) => broken('cut', cause));
  const read = streaming ? null : await reading;
  const plainer = read?.kind === 'answer' && plainerRequest(call, read.answer);
  if (plainer) return attemptCall(fetch, { ...call, request: plainer });
  if (read?.kind !== 'fault') return { kind: 'response', response, reading };
  const asked = retryAfterMs(response.headers, Date.now()) ?? read.fault.retryAfterMs;
  return { kind: 'fault', fault: { ...read.fault, retryAfterMs: asked } };
}

function describeConnectionFault(thrown: unknown): string {
  const { HTTPS_PROXY, https_proxy, NODE_USE_ENV_PROXY } = process.env;
  const hint =
    (HTTPS_PROXY || https_proxy) && !NODE_USE_ENV_PROXY
      ? '. To go through HTTPS_PROXY, set NODE_USE_ENV_PROXY=1'
      : '';
  return `The connection failed (${fetchFailureOf(thrown)})${hint}`;
}
