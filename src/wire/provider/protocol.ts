import { isObject, parseJson } from '../../base/json.ts';
import type { ProviderRequest } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { withWholeTexts } from '../apis/bedrock/chunks.ts';
import { readFrames } from '../apis/bedrock/frames.ts';
import { mapFields, omit } from '../fields.ts';
import { mapBody, readBody } from '../http/body.ts';
import { type ParsedStream, readEvents } from '../http/event-stream.ts';
import { cutShort, faultWithin, notAReply, type ProviderFault } from '../http/faults.ts';
import {
  errorBody,
  failed,
  faultInStream,
  readRefusal,
  verbatim,
  writeVerbatim,
} from '../http/read-response.ts';
import { holdsStateParam } from '../model/provider-state.ts';
import type { HttpRequest, HttpResponse, Protocol, Reading, WireCall } from '../protocol.ts';
import { asksModel, shortPath } from './paths.ts';

const STORED_RESOURCE =
  /^\/(responses\/resp_|(conversations|threads|files|uploads|batches|containers|cachedContents)\/)/;

/** A provider's other endpoints, such as embeddings. Their bodies are kept as they are. */
export const providerProtocol: Protocol<ProviderRequest> = {
  // Reports give `api` as the change when one of these stands where a model call was recorded.
  identity: ({ method, path, address = path, body }) => ({
    api: 'opaque',
    method,
    path: address,
    body,
  }),
  size: () => -1,
  mapValues: (call, map) => ({
    ...mapFields(call, ['path', 'address'], map),
    body: call.body && mapBody(call.body, map),
  }),
  needsProviderState: ({ path, body }) => STORED_RESOURCE.test(path) || holdsStateParam(body),
  asksModel,
};

/** `json` is the body, where that is a posted JSON object. */
export function readProviderCall(request: HttpRequest, json: JsonObject | null): WireCall {
  const method = request.method.toUpperCase();
  const bytes = request.body.length === 0 ? null : request.body;
  // The AI SDK repeats its headers in the body, with its version and any key. Headers are not kept.
  const repeatsHeaders = request.headers?.has('ai-gateway-protocol-version') === true;
  const kept = json && repeatsHeaders ? omit(json, 'headers') : json;
  return {
    call: {
      kind: 'provider',
      method,
      path: shortPath(request.url),
      body: kept ? { json: kept } : bytes && readBody(bytes, request.contentType),
    },
    streamed: json?.stream === true,
    errorBody,
    readResponse: (response) => readResponse(response, method),
    writeResponse(answer) {
      if (answer.kind === 'http') return writeVerbatim(answer);
      throw new TypeError('A model reply cannot answer a call to another endpoint');
    },
  };
}

function readResponse(response: HttpResponse, method: string): Reading {
  const { status, contentType, body } = response;
  const posted = method === 'POST';
  // Asking after a file that is gone is the agent's doing, unlike posting to a wrong URL.
  if (status === 404 && !posted && contentType.includes('json')) return verbatim(response);
  // A probe of the address, whose answer has no body to tell more by.
  if (method === 'HEAD' && (status === 404 || status === 405)) return verbatim(response);
  if (status >= 300) return readRefusal(response);
  const frames = contentType.includes('amazon.eventstream') && readFrames(body);
  const inFrames = frames && faultInStream(frames);
  if (inFrames) return failed(inFrames);
  if (frames && frames.events.every(({ chunk }) => chunk)) {
    const json = withWholeTexts(frames.events);
    return { kind: 'answer', answer: { kind: 'http', status, contentType, body: { json } } };
  }
  if (!/(?<!nd)json\s*(;|$)|event-stream|html/i.test(contentType)) return verbatim(response);
  const fault = faultIn(new TextDecoder().decode(body), contentType, posted);
  return fault ? failed(fault) : verbatim(response);
}

function faultIn(text: string, contentType: string, posted: boolean): ProviderFault | null {
  if (contentType.includes('html')) return posted ? notAReply(text) : null;
  if (contentType.includes('event-stream')) {
    const stream = readEvents(text);
    if (stream === null) return cutShort();
    return faultInStream(stream) ?? (isUnfinished(stream) ? cutShort() : null);
  }
  const json = parseJson(text);
  if (json === undefined) return posted && text !== '' ? cutShort() : null;
  // A stored file or job may have an `error` of its own, which is what the agent asked to see.
  return posted || (isObject(json) && json.object === 'response') ? faultWithin(json) : null;
}

/** The AI SDK's gateway and the older Completions API have the only such streams whose end is known. */
function isUnfinished({ events, done }: ParsedStream): boolean {
  if (events[0]?.type === 'stream-start') return !events.some(({ type }) => type === 'finish');
  const choices = events.flatMap((event) => event.choices ?? []);
  return (
    !done && choices.length > 0 && !choices.some((each) => isObject(each) && each.finish_reason)
  );
}
