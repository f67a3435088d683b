import { OpenAI } from 'openai';
import { lookUp } from '../../base/collections.ts';
import type { Fetch } from '../../types/environment.ts';
import { NO_TIMEOUT_MS, withoutVariables } from './driver.ts';
import type { Endpoint } from './endpoint.ts';

/** Building a client costs more than replaying a call, so an endpoint's trials share one. */
const clients = new WeakMap<Endpoint, OpenAI>();

/** The key is among its default headers: the SDK would build that header anew for each call. */
class Client extends OpenAI {
  protected override async authHeaders(): Promise<undefined> {}
}

interface TrialInit extends RequestInit {
  trialFetch: Fetch;
}

/** Its requests must be made with the options of `through`. */
export function clientFor(endpoint: Endpoint): OpenAI {
  return lookUp(clients, endpoint, () => createClient(endpoint));
}

/**
 * Sends one request of a shared client through its own trial's gateway. That ends the call when the
 * trial ends, so the SDK gets no signal: it holds on to each one for long.
 */
export function through(trialFetch: Fetch): OpenAI.RequestOptions {
  return { fetchOptions: { trialFetch } as OpenAI.RequestOptions['fetchOptions'] };
}

/** It takes nothing from the environment, as it may be talking to another provider. */
function createClient(endpoint: Endpoint): OpenAI {
  return withoutVariables(
    ['OPENAI_CUSTOM_HEADERS'],
    () =>
      new Client({
        ...addressOf(endpoint),
        apiKey: endpoint.apiKey,
        adminAPIKey: null,
        organization: null,
        project: null,
        fetch: (url, init) => (init as TrialInit).trialFetch(url, init),
        maxRetries: 0,
        timeout: NO_TIMEOUT_MS,
        logLevel: 'off',
      }),
  );
}

function addressOf({ provider, baseURL, apiKey, headers }: Endpoint) {
  const url = new URL(baseURL);
  const isAzure = provider === 'azure';
  const path = url.pathname.replace(/\/$/, '');
  const isBareEndpoint = isAzure && !/\/openai\/./.test(path);
  return {
    baseURL: url.origin + (isBareEndpoint ? `${path.replace(/\/openai$/, '')}/openai/v1` : path),
    defaultQuery: Object.fromEntries(url.searchParams),
    defaultHeaders: {
      ...(isAzure ? { 'api-key': apiKey } : { authorization: `Bearer ${apiKey}` }),
      ...headers,
    },
  };
}
