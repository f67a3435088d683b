import { Agent, type ClientRequest, type RequestOptions } from 'node:http';
import type { Socket } from 'node:net';
import { duplexPair } from 'node:stream';
import { serve } from './serve.ts';

/** Gives the handler of a request to this URL, or null to leave it alone. Throws to refuse it. */
type Route = (url: URL, method: string) => ((request: Request) => Promise<Response>) | null;

type AddRequest = (this: Agent, request: ClientRequest, options: RequestOptions) => void;

/**
 * Catches the requests of `node:http` and `node:https`, and so of axios, got and the like, where
 * every agent hands them a socket. A caught one gets a socket in memory. Gives the undo.
 */
export function catchNodeHttp(route: Route): () => void {
  const agents = Agent.prototype as Agent & { addRequest: AddRequest };
  const { addRequest } = agents;
  agents.addRequest = function (request, options, ...rest) {
    const url = urlOf(request, options);
    let handle: ReturnType<Route>;
    try {
      handle = url && route(url, request.method);
    } catch (refusal) {
      handle = () => Promise.reject(refusal);
    }
    if (!url || !handle) return addRequest.call(this, request, options, ...rest);

    const [client, server] = duplexPair();
    client.once('close', () => server.destroy());
    server.once('close', () => client.push(null));
    const nothing = (): unknown => client;
    const methods = ['setNoDelay', 'setKeepAlive', 'ref', 'unref'];
    Object.assign(client, Object.fromEntries(methods.map((name) => [name, nothing])));
    // A client's own time-out must still end a call that is kept waiting.
    let timer: NodeJS.Timeout | undefined;
    const limitWait = (ms: number): unknown => {
      clearTimeout(timer);
      if (ms > 0) timer = setTimeout(() => client.emit('timeout'), ms).unref();
      return client;
    };
    limitWait(options.timeout ?? 0);
    Object.assign(client, { setTimeout: limitWait }).once('close', () => clearTimeout(timer));
    // Nothing pools this socket, so it is closed once the response has been read.
    client.once('free', () => client.destroy());
    serve(() => url.origin, handle).emit('connection', server);
    request.onSocket(client as Socket);
  };
  return () => void (agents.addRequest = addRequest);
}

function urlOf({ protocol, host, path }: ClientRequest, options: RequestOptions): URL | null {
  if (options.socketPath) return null;
  const origin = `${protocol}//${host.includes(':') ? `[${host}]` : host}:${options.port}`;
  // Through a proxy, the path is the whole URL.
  const url = /^https?:\/\//i.test(path) ? path : origin + path;
  return URL.canParse(url) ? new URL(url) : null;
}
