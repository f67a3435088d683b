import { STATUS_CODES } from 'node:http';
import type { Stage } from '../gateway/stages/stage.ts';
import { stringifyExactly } from '../wire/exact-numbers.ts';
import { protocolOf } from '../wire/protocols.ts';
import type { Injections } from './injections.ts';

/** The providers' SDKs and the AI SDK then retry at once. Some take a 0 in the first for no answer. */
const NO_BACK_OFF = { 'retry-after-ms': '1', 'retry-after': '0' };

/** Comes before the recording and the provider, so neither sees the call, and every run is alike. */
export function modelFailureStage(injections: Injections): Stage {
  return (call, next) => {
    const { wire } = call;
    const failure = protocolOf(wire.call).asksModel(wire.call) && injections.take('model');
    if (!failure) return next(call);
    const { status } = failure;
    const message = `${STATUS_CODES[status] ?? 'Error'} (injected by the contract)`;
    const { body = wire.errorBody(message, status) } = failure;
    const isText = typeof body === 'string';
    return new Response(isText ? body : stringifyExactly(body), {
      status,
      headers: { 'content-type': isText ? 'text/plain' : 'application/json', ...NO_BACK_OFF },
    });
  };
}
