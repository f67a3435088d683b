import { isObject } from '../../base/json.ts';
import type { HeldRequest } from '../../gateway/http/read-request.ts';
import type { Body, ServiceCall } from '../../types/exchange.ts';
import type { JsonObject } from '../../types/json.ts';
import { parseExactly } from '../../wire/exact-numbers.ts';
import { readBody } from '../../wire/http/body.ts';
import type { KnownService } from '../ask.ts';

export const READS = ['GET', 'HEAD', 'OPTIONS'];

/** The service's own address is left out, so that a recording replays wherever the service lives. */
export async function readCall(service: KnownService, request: HeldRequest): Promise<ServiceCall> {
  const { method, url } = request;
  const named = service.headers.flatMap((name) => {
    const value = request.headers.get(name);
    return value === null ? [] : [[name, value] as const];
  });
  const body = await bodyOf(request);
  const query = fieldsOf(url.searchParams);
  const path = decodePath(pathBelow(service, url.pathname));
  const fields = body && 'json' in body && isObject(body.json) ? body.json : {};
  // OAuth 2 names a `grant_type` (RFC 6749); most other schemes post to an address of this name.
  const fetchesToken =
    method === 'POST' && ('grant_type' in { ...query, ...fields } || /\/token\/?$/.test(path));
  return {
    kind: 'service',
    service: service.name,
    method,
    path,
    ...(url.search && { query }),
    ...(named.length > 0 && { headers: Object.fromEntries(named) }),
    body,
    effect: fetchesToken ? 'token' : READS.includes(method) ? 'read' : 'write',
    batch: 0,
  };
}

/** A path beside the service's own climbs out of it with `/..`. */
export function pathBelow({ basePath }: KnownService, path: string): string {
  if (`${path}/`.startsWith(`${basePath}/`)) return path.slice(basePath.length) || '/';
  return basePath.replace(/\/[^/]*/g, '/..') + path;
}

/** So that redaction finds an address in it. What would change the path's meaning stays escaped. */
function decodePath(path: string): string {
  return path.replace(/(?:%(?!2F|3F|25)[\dA-F]{2})+/gi, (escaped) =>
    Buffer.from(escaped.replaceAll('%', ''), 'hex').toString(),
  );
}

/** Forms are read into fields, so that they are matched, redacted and asserted on as JSON is. */
async function bodyOf({ body, contentType }: HeldRequest): Promise<Body | null> {
  if (body.length === 0) return null;
  if (/^multipart\/form-data/i.test(contentType)) {
    const json = await multipartFields(body, contentType).catch(() => undefined);
    if (json) return { json };
  }
  const read = readBody(body, 'text/plain');
  if (!('text' in read)) return readBody(body, contentType);
  // Whatever the content type says: `curl -d` calls JSON a form, and `fetch` calls it text.
  const json = /^\s*[[{]/.test(read.text) ? parseExactly(read.text) : undefined;
  if (json !== undefined) return { json };
  if (!/x-www-form-urlencoded/i.test(contentType)) return readBody(body, contentType);
  return { json: fieldsOf(new URLSearchParams(read.text)) };
}

async function multipartFields(body: Uint8Array, contentType: string): Promise<JsonObject> {
  const form = await new Response(body, { headers: { 'content-type': contentType } }).formData();
  const fields = [...form].map(async ([name, value]): Promise<[string, string | JsonObject]> => {
    if (typeof value === 'string') return [name, value];
    const bytes = new Uint8Array(await value.arrayBuffer());
    return [name, { filename: value.name, ...readBody(bytes, 'text/plain') }];
  });
  return fieldsOf(await Promise.all(fields));
}

/** A name that is repeated gets a list. */
function fieldsOf<Value>(pairs: Iterable<[string, Value]>): Record<string, Value | Value[]> {
  const fields = new Map<string, Value | Value[]>();
  for (const [name, value] of pairs) {
    const earlier = fields.get(name);
    fields.set(name, earlier === undefined ? value : ([earlier, value].flat() as Value[]));
  }
  return Object.fromEntries(fields);
}
