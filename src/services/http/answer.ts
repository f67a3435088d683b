import { isObject, mapValues } from '../../base/json.ts';
import { buildResponse } from '../../gateway/http/build-response.ts';
import { headersForAgent } from '../../gateway/http/forward-headers.ts';
import type { Body } from '../../types/exchange.ts';
import type { JsonValue } from '../../types/json.ts';
import { parseExactly, stringifyExactly } from '../../wire/exact-numbers.ts';
import { readBody, writeBody } from '../../wire/http/body.ts';
import type { KnownService, ServiceAnswer } from '../ask.ts';
import { pathBelow } from './read-call.ts';

const CREDENTIAL =
  /auth(?!enticate)|cookie|credential|csrf|xsrf|jwt|key|passw|secret|session|signature|token/;
const PAGING = /(?:page|next|continuation|pagination)-?token/;
/** They are about the connection, the browser or the bytes as sent, and would clutter a cassette. */
const NOISE =
  /^(?:date|server|via|vary|age|nel|report-to|content-(?:type|md5|digest|security-policy.*)|digest|strict-transport-security|(?:referrer|permissions)-policy|x-(?:powered-by|frame-options|xss-protection|content-type-options)|(?:access-control|cross-origin|cf)-.*)$/;
const PAGE_LINK = /next|prev/i;

type MapUrl = (url: string) => string;

/** Links to the service itself are kept under its alias. `credentials` are for this caller alone. */
export function readAnswer(
  service: KnownService,
  asked: URL,
  response: Response,
  bytes: Uint8Array,
): { answer: ServiceAnswer; credentials: [string, string][] } {
  const contentType = response.headers.get('content-type') ?? '';
  const all = [...headersForAgent(response.headers)].filter(([name]) => !NOISE.test(name));
  const isCredential = ([name]: [string, string]): boolean =>
    CREDENTIAL.test(name) && !PAGING.test(name);
  const headers = Object.fromEntries(all.filter((header) => !isCredential(header)));
  const read = readBody(bytes, contentType);
  const json = 'json' in read ? parseExactly(Buffer.from(bytes).toString()) : undefined;
  const body: Body = json === undefined ? read : { json };
  const answer = mapLinks(
    { kind: 'http', status: response.status, contentType, headers, body },
    (link) => {
      // A relative link stays behind the gateway by itself.
      const url =
        /^(?:https?:)?\/\//i.test(link) && URL.canParse(link, asked.href) && new URL(link, asked);
      if (!url || url.origin !== service.origin) return link;
      return service.alias + pathBelow(service, url.pathname) + url.search + url.hash;
    },
  );
  return { answer, credentials: all.filter(isCredential) };
}

/**
 * Live answers are written from what is recorded too, so that the agent reads the same bytes on
 * replay. `origin` is where the agent believes the service to be.
 */
export function writeAnswer(
  service: KnownService,
  recorded: ServiceAnswer,
  origin: string,
  credentials: [string, string][],
): Response {
  const { status, contentType, headers, body } = mapLinks(recorded, (link) =>
    link.startsWith(`${service.alias}/`)
      ? new URL(origin + service.basePath + link.slice(service.alias.length)).href
      : link,
  );
  const all = new Headers([...Object.entries(headers ?? {}), ...credentials]);
  if (contentType) all.set('content-type', contentType);
  const content = 'json' in body ? stringifyExactly(body.json) : writeBody(body);
  return buildResponse(Buffer.from(content), { status, headers: all });
}

/** Maps the URLs that a client follows: redirects, and the links to other pages of a list. */
function mapLinks(answer: ServiceAnswer, map: MapUrl): ServiceAnswer {
  const headers = Object.entries(answer.headers ?? {}).map(([name, value]): [string, string] => {
    if (name.endsWith('location') || PAGE_LINK.test(name)) return [name, map(value)];
    if (name !== 'link') return [name, value];
    return [name, value.replace(/<([^<>]*)>/g, (_link, url: string) => `<${map(url)}>`)];
  });
  const { headers: _headers, body, ...rest } = answer;
  return {
    ...rest,
    ...(headers.length > 0 && { headers: Object.fromEntries(headers) }),
    body: 'json' in body ? { json: mapPageLinks(body.json, map, false) } : body,
  };
}

function mapPageLinks(value: JsonValue, map: MapUrl, isLink: boolean): JsonValue {
  if (typeof value === 'string') return isLink ? map(value) : value;
  if (Array.isArray(value)) return value.map((item) => mapPageLinks(item, map, isLink));
  if (!isObject(value)) return value;
  return mapValues(value, (item, key) => mapPageLinks(item, map, isLink || PAGE_LINK.test(key)));
}
