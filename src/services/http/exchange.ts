import { fetchFailureOf, InfrastructureError } from '../../base/errors.ts';
import { MIB } from '../../base/files.ts';
import { patientFetch } from '../../base/patient-fetch.ts';
import { headersForProvider } from '../../gateway/http/forward-headers.ts';
import { readUpTo } from '../../gateway/http/read-body.ts';
import type { HeldRequest } from '../../gateway/http/read-request.ts';
import type { Fetch } from '../../types/environment.ts';
import { type Ask, describeAsk, type KnownService } from '../ask.ts';
import type { ServiceDesk } from '../trial-services.ts';
import { readAnswer, writeAnswer } from './answer.ts';
import { readCall } from './read-call.ts';

/** A body goes into a cassette, and so into git. */
const MAX_BODY_MIB = 10;

/** One request to a service, and its response. Redirects are the caller's to follow. */
export async function exchange(
  service: KnownService,
  request: HeldRequest,
  desk: ServiceDesk,
  fetch: Fetch,
): Promise<Response> {
  let credentials: [string, string][] = [];
  const ask: Ask = {
    service,
    call: await readCall(service, request),
    unmatched: [...request.headers.values()].join('\n'),
    form: /form-data|urlencoded/i.test(request.contentType),
    caller: request.caller,
    async send(signal, swaps) {
      const { method, url, body } = request;
      const swap = (text: string, escape = (value: string) => value): string =>
        [...swaps].reduce(
          (swapped, [dummy, real]) =>
            swapped
              .replaceAll(escape(dummy), () => escape(real))
              .replaceAll(dummy, () => escape(real)),
          text,
        );
      const real = new URL(service.origin + swap(url.pathname + url.search, encodeURIComponent));
      const headers = [...headersForProvider(request.headers)].map(
        ([name, value]): [string, string] => [name, swap(value)],
      );
      const escape = /urlencoded/i.test(request.contentType) ? encodeURIComponent : undefined;
      const content = Buffer.from(swap(Buffer.from(body).toString('latin1'), escape), 'latin1');
      try {
        const init = { method, headers, body: content.length > 0 ? content : null, signal };
        const response = await patientFetch(fetch)(real, { ...init, redirect: 'manual' });
        const bytes = await readWhole(response, `the answer of ${describeAsk(ask)}`);
        const read = readAnswer(service, real, response, bytes);
        credentials = read.credentials;
        return read.answer;
      } catch (cause) {
        if (cause instanceof InfrastructureError) throw cause;
        throw new InfrastructureError(
          `${describeAsk(ask)} got no answer from ${real.host} (${fetchFailureOf(cause)}), and was not recorded. Start the service or check its url, and run again.`,
          { cause },
        );
      }
    },
  };
  return writeAnswer(service, await desk.ask(ask), request.url.origin, credentials);
}

export async function readWhole(message: Request | Response, what: string): Promise<Uint8Array> {
  const body = await readUpTo(MAX_BODY_MIB * MIB, message);
  if (body) return body;
  throw new InfrastructureError(
    `${what} is over the limit of ${MAX_BODY_MIB} MiB for a recorded body. Test with less data, or give a large answer a stand-in under \`answers\`.`,
  );
}
