const MAX_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];

/** Does for `send` what `fetch` does round one request: aborts and redirects, by the Fetch standard. */
export async function followRedirects(
  first: Request,
  send: (request: Request) => Promise<Response>,
): Promise<Response> {
  const { signal, redirect } = first;
  let request = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    signal.throwIfAborted();
    const sending = send(request.body && redirect === 'follow' ? request.clone() : request);
    const response = await new Promise<Response>((resolve, reject) => {
      signal.onabort = () => reject(signal.reason);
      sending.then(resolve, reject);
    });
    const { status } = response;
    const location = REDIRECTS.includes(status) ? response.headers.get('location') : null;
    if (location === null || redirect === 'manual') {
      const facts = { url: { value: request.url }, redirected: { value: hops > 0 } };
      return Object.defineProperties(response, facts);
    }
    if (redirect === 'error') break;

    const url = new URL(location, request.url);
    const headers = new Headers(request.headers);
    const becomesGet =
      status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST';
    if (becomesGet) for (const name of ['content-type', 'content-length']) headers.delete(name);
    if (url.origin !== new URL(request.url).origin) {
      for (const name of ['authorization', 'cookie']) headers.delete(name);
    }
    const body = becomesGet || !request.body ? null : await request.arrayBuffer();
    request = new Request(url, { method: becomesGet ? 'GET' : request.method, headers, body });
  }
  throw new TypeError('fetch failed', { cause: new Error('a redirect could not be followed') });
}
