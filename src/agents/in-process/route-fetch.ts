import { urlOf } from '../../gateway/http/read-request.ts';
import { holdsDummyKey } from '../../gateway/http/request-keys.ts';
import type { Fetch } from '../../types/environment.ts';
import { isProviderPath } from '../../wire/provider/paths.ts';
import { scopes } from './scope.ts';

/** A `fetch` that sends a model API's calls to the gateway, and leaves any other call alone. */
export function routeModelCalls(gateway: Fetch, other: Fetch): Fetch {
  return (input, init) => {
    const request = input instanceof Request ? input : undefined;
    const url = urlOf(input);
    const method = (init?.method ?? request?.method ?? 'GET').toUpperCase();
    const userAgent = (): string => headersOf(input, init).get('user-agent') ?? '';
    const parsed = URL.parse(url);
    const isModelCall = parsed && isProviderPath(method, parsed.pathname, userAgent, parsed.host);
    // The gateway's own calls are not the agent's.
    return scopes.run(undefined, isModelCall ? gateway : other, input, init);
  };
}

/** Stands in for the global `fetch`: each call goes to the trial that made it. */
export function scopedFetch(original: Fetch): Fetch {
  const outside = outsideTrials(original, original);
  return (input, init) => (scopes.getStore()?.fetch ?? outside)(input, init);
}

/** The `fetch` of code that runs for no trial. `other` takes the calls that are not to a model. */
export function outsideTrials(original: Fetch, other: Fetch, keyless = false): Fetch {
  return routeModelCalls(async (input, init) => {
    const url = urlOf(input);
    if (keyless || [url, ...headersOf(input, init).values()].some(holdsDummyKey)) {
      throw new Error(
        'a model was called outside any trial, where nothing is recorded, and there is no key or the mode is replay. Make the call while the agent handles an input.',
      );
    }
    return original(input, init);
  }, other);
}

function headersOf(...[input, init]: Parameters<Fetch>): Headers {
  return new Headers(init?.headers ?? (input instanceof Request ? input.headers : {}));
}
