import type { Dispatcher } from 'undici-7';
import type { Fetch } from '../types/environment.ts';
import { InfrastructureError, messageOf } from './errors.ts';

let proxyAgent: Dispatcher | undefined;

/** Node 24 obeys `NODE_USE_ENV_PROXY` by itself, through the process's dispatcher. Node 20 does not. */
function needsProxyAgent(): boolean {
  const { NODE_USE_ENV_PROXY, HTTP_PROXY, http_proxy, HTTPS_PROXY, https_proxy } = process.env;
  return (
    NODE_USE_ENV_PROXY === '1' &&
    [HTTP_PROXY, http_proxy, HTTPS_PROXY, https_proxy].some(Boolean) &&
    !process.allowedNodeEnvironmentFlags.has('--use-env-proxy')
  );
}

async function currentDispatcher(): Promise<Dispatcher> {
  // Loaded here, because a replay has no use for it.
  const { EnvHttpProxyAgent, getGlobalDispatcher } = await import('undici-7');
  if (!needsProxyAgent()) return getGlobalDispatcher();
  try {
    return (proxyAgent ??= new EnvHttpProxyAgent());
  } catch (cause) {
    throw new InfrastructureError(
      `HTTP_PROXY or HTTPS_PROXY is not a proxy's address (${messageOf(cause)}). Write it as http://host:port.`,
    );
  }
}

/**
 * A `fetch` that waits as long as its signal allows. Node's own gives up after 300 seconds of
 * silence, which a reasoning model can outlast. Calls go through the process's dispatcher (the
 * part of `fetch` that makes connections), so a proxy or certificates set there apply.
 */
export function patientFetch(fetch: Fetch): Fetch {
  return async (input, init) => {
    const current = await currentDispatcher();
    const dispatcher: Pick<Dispatcher, 'dispatch'> = {
      dispatch: (options, handler) =>
        current.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
    };
    return fetch(input, { ...init, dispatcher } as RequestInit);
  };
}
