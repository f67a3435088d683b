import type { ServiceCall } from '../../types/exchange.ts';
import { mapFields } from '../fields.ts';
import { mapBody } from '../http/body.ts';
import type { Protocol } from '../protocol.ts';

/** Calls to a declared service. Whatever it answers is an answer, a 500 too. */
export const serviceProtocol: Protocol<ServiceCall> = {
  identity: ({ service, method, path, query = {}, headers = {}, body }) => ({
    service,
    method,
    path,
    query,
    headers,
    body: body && ('json' in body ? body.json : body),
  }),
  size: () => -1,
  mapValues: (call, map) => ({
    ...mapFields(call, ['path', 'query', 'headers'], map),
    body: call.body && mapBody(call.body, map),
  }),
  needsProviderState: () => false,
  asksModel: () => false,
};

/** The path with its query, for people and for `when`. Nothing in it is escaped. */
export function pathAndQuery({ path, query = {} }: ServiceCall): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().map((value) => `${name}=${value}`),
  );
  return pairs.length === 0 ? path : `${path}?${pairs.join('&')}`;
}
