// A model behind an API that is not known by its path, such as Cohere's, may ask for
// any tool. Such a call is known by its body.
import { isObject, parseJson } from '../../base/json.ts';
import { urlOf } from '../../gateway/http/read-request.ts';
import type { TrialGateway } from '../../gateway/trial-gateway.ts';
import type { Fetch } from '../../types/environment.ts';
import type { JsonValue } from '../../types/json.ts';

/** These take a conversation too, and do not answer it. */
const NOT_ASKING = /token|moderation|classif|\b(?:logs?|traces?)\b/i;

const unrecorded = new WeakMap<TrialGateway, string>();

export function looksLikeModelCall(path: string, body: JsonValue | undefined): boolean {
  if (!isObject(body) || typeof body.model !== 'string' || NOT_ASKING.test(path)) return false;
  return Array.isArray(body.messages) || Array.isArray(body.tools);
}

/** A `fetch` for the calls that go round the gateway. It notes one that asks a model. */
export function noteModelCalls(gateway: TrialGateway, fetch: Fetch): Fetch {
  return (input, init) => {
    const path = URL.parse(urlOf(input))?.pathname ?? '';
    if (typeof init?.body === 'string' && looksLikeModelCall(path, parseJson(init.body))) {
      unrecorded.set(gateway, `POST ${path}`);
    }
    return fetch(input, init);
  };
}

/** The API of a call that was noted since the last time of asking. */
export function takeUnrecordedApi(gateway: TrialGateway): string | undefined {
  const api = unrecorded.get(gateway);
  unrecorded.delete(gateway);
  return api;
}
