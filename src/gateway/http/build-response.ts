import { errorBody } from '../../wire/http/read-response.ts';
import type { GivenAnswer, WireCall } from '../../wire/protocol.ts';
import { headersForAgent } from './forward-headers.ts';

type ResponseBody = string | Uint8Array | ReadableStream<Uint8Array>;

/** The Response constructor refuses a body with these, even an empty one. */
const BODILESS_STATUSES = [204, 205, 304];

export function replayedResponse(wire: WireCall, answer: GivenAnswer): Response {
  const { status, contentType, body, headers } = wire.writeResponse(answer);
  return buildResponse(body, { status, headers: { ...headers, 'content-type': contentType } });
}

/** The provider's response, round the body that we read from it. */
export function forwardedResponse(original: Response, body: ResponseBody): Response {
  const { status, statusText, headers } = original;
  return buildResponse(body, { status, statusText, headers: headersForAgent(headers) });
}

/** A 400, since no SDK retries one: LangChain retries most other 4xx, and few read the header. */
export function refusal(reason: string, wire?: WireCall): Response {
  const body = (wire?.errorBody ?? errorBody)(`agent-spec: ${reason}`);
  return buildResponse(JSON.stringify(body), {
    status: 400,
    headers: { 'content-type': 'application/json', 'x-should-retry': 'false' },
  });
}

export function buildResponse(
  body: ResponseBody,
  init: ResponseInit & { status: number },
): Response {
  return new Response(BODILESS_STATUSES.includes(init.status) ? null : body, init);
}
