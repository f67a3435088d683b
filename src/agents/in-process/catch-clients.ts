// Model calls that do not use `fetch`. AWS's SDK calls Bedrock over HTTP/2, or over `node:http`.
import http2, { type ClientHttp2Session, type OutgoingHttpHeaders } from 'node:http2';
import { syncBuiltinESMExports } from 'node:module';
import { duplexPair } from 'node:stream';
import { messageOf } from '../../base/errors.ts';
import { refusal } from '../../gateway/http/build-response.ts';
import { TRIAL_HEADER } from '../../gateway/http/forward-headers.ts';
import { serveHttp2 } from '../../gateway/transports/http2.ts';
import { requestOf } from '../../gateway/transports/loopback.ts';
import { catchNodeHttp } from '../../services/http/catch-node-http.ts';
import type { Fetch } from '../../types/environment.ts';
import { isProviderPath } from '../../wire/provider/paths.ts';
import { scopes } from './scope.ts';

const BEDROCK_HOST = /(?:^|\.)bedrock-runtime(?:-fips)?\./;
const ENDPOINT_VARIABLES = ['AWS_ENDPOINT_URL_BEDROCK_RUNTIME', 'AWS_ENDPOINT_URL'];

/** Hands them to the `fetch` of the code that makes them. Gives the undo. */
export function catchModelClients(): () => void {
  const stopCatching = catchNodeHttp((url, method) => {
    const fetch = scopes.getStore()?.fetch;
    return fetch && isProviderPath(method, url.pathname, () => '', url.host) ? fetch : null;
  });
  const { connect } = http2;
  http2.connect = ((...args: Parameters<typeof connect>) => {
    const url = URL.parse(String(args[0]));
    if (!url || !scopes.getStore() || !isBedrock(url)) return connect(...args);
    return connectInMemory(url, connect);
  }) as typeof connect;
  syncBuiltinESMExports();
  return () => {
    stopCatching();
    http2.connect = connect;
    syncBuiltinESMExports();
  };
}

/** A connection is opened before any path is known. */
function isBedrock({ host, origin }: URL): boolean {
  const endpoints = ENDPOINT_VARIABLES.map((name) => URL.parse(process.env[name] ?? '')?.origin);
  return BEDROCK_HOST.test(host) || endpoints.includes(origin);
}

function connectInMemory(url: URL, connect: typeof http2.connect): ClientHttp2Session {
  const callers: (Fetch | undefined)[] = [];
  const [client, server] = duplexPair();
  client.once('close', () => server.destroy());
  serveHttp2(async (arrival, signal) => {
    const request = requestOf(arrival, new URL(url.origin + arrival.path), signal);
    const fetch = callers[Number(request.headers.get(TRIAL_HEADER))];
    if (!fetch) return refusal('this call belongs to no running trial.');
    return fetch(request).catch((cause: unknown) => refusal(messageOf(cause)));
  }).emit('connection', server);

  const session = connect(url, { createConnection: () => client });
  const request = session.request.bind(session);
  session.request = (headers: OutgoingHttpHeaders, options) => {
    // Trials may share the connection, so each request says whose it is.
    const call = callers.push(scopes.getStore()?.fetch) - 1;
    return request({ ...headers, [TRIAL_HEADER]: call }, options);
  };
  return session;
}
