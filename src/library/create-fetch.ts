import { messageOf } from '../base/errors.ts';
import { refusal, replayedResponse } from '../gateway/http/build-response.ts';
import { type LiveResponse, makeLiveCall } from '../gateway/http/live-call.ts';
import { type HeldRequest, readRequest } from '../gateway/http/read-request.ts';
import { readCallAndKeys } from '../gateway/http/request-keys.ts';
import type { Fetch } from '../types/environment.ts';
import { apiNamed } from '../wire/apis/registry.ts';
import { httpAnswer } from '../wire/http/read-response.ts';
import type { HttpResponse, WireCall } from '../wire/protocol.ts';
import { replyFor } from './adapters/reply-for.ts';
import { endingAfter } from './ending-after.ts';
import type { Replayed } from './session/player.ts';
import type { LiveAnswer } from './session/recorder.ts';
import { openSession } from './session/session.ts';
import { errorOf, isThrown, outcomeOfError } from './session/thrown-errors.ts';
import type { CassetteFetch, CassetteFetchOptions } from './types.ts';

type Save = (outcome: LiveAnswer) => Promise<void>;

/** A `fetch` to give an SDK, which records or replays every request that it is handed. */
export async function createCassetteFetch(options: CassetteFetchOptions): Promise<CassetteFetch> {
  // Taken now, so that the result can be made the global one.
  const { fetch: live = globalThis.fetch } = options;
  const session = await openSession(options);

  async function record(
    request: HeldRequest,
    wire: WireCall,
    save: Save | null,
  ): Promise<Response> {
    // A stream is read to its end even if its reader leaves, so the caller's signal ends only the wait.
    const waiting = new AbortController();
    const { signal } = request.caller;
    const abort = (): void => waiting.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    let made: LiveResponse;
    try {
      made = await makeLiveCall(live, { request, wire }, waiting.signal);
    } catch (error) {
      await save?.(outcomeOfError(error));
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
    }

    const kept = made.received.then((received) => save?.(outcomeOf(wire, received)));
    session.watch(kept);
    if (made.streaming) return endingAfter(kept, made.response);
    // An SDK would take a rejection for a network fault, and pay for the call again.
    return kept.then(
      () => made.response,
      (error: unknown) => refusal(messageOf(error), wire),
    );
  }

  const fetch: Fetch = async (input, init) => {
    const request = await readRequest(input, init);
    request.caller.signal?.throwIfAborted();
    const wire = readCallAndKeys(request, session.redactor);
    const { call } = wire;
    const provider = call.kind === 'model' ? apiNamed(call.api)?.sdk.provider : undefined;
    const routing = session.route(call, provider ?? 'http');
    // SDKs retry a rejection and hide its message; a 400 they pass on at once.
    const route = await routing.catch((error: unknown) => {
      session.watch(routing);
      return { kind: 'refused' as const, error };
    });
    if (route.kind === 'refused') return refusal(messageOf(route.error), wire);
    const response =
      route.kind === 'live' ? await record(request, wire, route.save) : replay(wire, route);
    if (response.ok) session.countAnswer();
    return response;
  };
  return session.withControls(fetch);
}

function replay(wire: WireCall, { answer, exchange }: Replayed): Response {
  const { call } = wire;
  if (answer.kind === 'reply' && call.kind === 'model') {
    const reply = replyFor(call.api, answer.reply, exchange.turn.call);
    return replayedResponse(wire, { kind: 'reply', reply });
  }
  if (answer.kind !== 'http') return refusal('this turn holds no answer to such a request.', wire);
  if (isThrown(answer)) throw errorOf(answer);
  const response = replayedResponse(wire, answer);
  // The retry is recorded too, so there is nothing to wait for.
  if (!response.ok) response.headers.set('retry-after-ms', '1');
  return response;
}

function outcomeOf(wire: WireCall, received: HttpResponse): LiveAnswer {
  const reading = wire.readResponse(received);
  if (reading.kind === 'answer') return { answer: reading.answer };
  // A broken stream is not kept as it came: a secret split over its frames would go unseen.
  if (received.status < 400) return outcomeOfError(new Error(reading.fault.message));
  return {
    answer: httpAnswer(received),
    fault: !reading.fault.unclear,
  };
}
