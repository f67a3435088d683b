import { InfrastructureError } from '../../base/errors.ts';
import type { Fetch } from '../../types/environment.ts';
import { headersForProvider } from './forward-headers.ts';
import type { HeldRequest } from './read-request.ts';

const MAX_REDIRECTS = 5;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/**
 * Sends a request once. Redirects are followed here, and only within the origin: `fetch` would
 * drop `authorization` on its way to another host, but hand it `x-api-key` and the prompt.
 */
export async function sendRequest(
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
