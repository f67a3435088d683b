import { InfrastructureError } from '../../base/errors.ts';
import { patientFetch } from '../../base/patient-fetch.ts';

/** As many as `fetch` follows. */
const MAX_REDIRECTS = 20;
const SIGN_IN_PATH = /\/(log-?[io]n|sign[-_]?in|sso|authori[sz]e|oauth2?|saml)\b/i;

/**
 * Posts a turn, and follows only the redirects that can lead to the agent's answer: 307 and 308,
 * which post it again, and 303, which points to a result. After a 301 or 302, `fetch` would drop the
 * input, and give us whatever page is there.
 */
export async function postFollowing(start: URL, init: RequestInit): Promise<Response> {
  let url = start;
  let request: RequestInit = { ...init, method: 'POST', redirect: 'manual' };
  for (let redirects = 0; ; redirects++) {
    const response = await patientFetch(fetch)(url, request);
    const { status, headers } = response;
    const location = status >= 300 && status < 400 ? headers.get('location') : null;
    if (location === null && (redirects === 0 || !isPage(response))) return response;

    await response.body?.cancel();
    if (location !== null) url = new URL(location, url);
    const mayLeadToAnswer =
      [303, 307, 308].includes(status) &&
      url.hostname === start.hostname &&
      (!SIGN_IN_PATH.test(url.pathname) || SIGN_IN_PATH.test(start.pathname));
    if (location === null || !mayLeadToAnswer || redirects === MAX_REDIRECTS) {
      // The query may hold a token.
      throw new InfrastructureError(
        `the service at ${start.origin} redirected the request to ${url.origin}${url.pathname}, which is not the agent's answer. If it wants a sign-in, give the credentials in agentConfig.headers; if it has moved, change agentConfig.url.`,
      );
    }
    if (status === 303) request = { ...request, method: 'GET', body: null };
  }
}

function isPage({ headers }: Response): boolean {
  return headers.get('content-type')?.includes('html') === true;
}
