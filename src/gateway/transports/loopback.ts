import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createNetServer, type Server, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { messageOf } from '../../base/errors.ts';
import { listenOnLoopback } from '../../base/listen.ts';
import type { Environment } from '../../types/environment.ts';
import { inRegion } from '../clouds/hosts.ts';
import { awsCallers } from '../clouds/sign-again.ts';
import { refusal } from '../http/build-response.ts';
import { mountBases } from '../http/request-keys.ts';
import type { Arrival } from './http2.ts';

const HTTP2_PREFACE = Buffer.from('PRI ');

type Handler = (request: Request) => Promise<Response>;

export interface Loopback {
  /**
   * A base URL on loopback, under an unguessable path. A request below it goes to `handle`,
   * addressed to the same path below `upstreamBase`. `env` holds the caller's cloud settings.
   */
  mount(upstreamBase: string, handle: Handler, env?: Environment): { url: string; unmount(): void };
  close(): Promise<void>;
}

export async function startLoopback(): Promise<Loopback> {
  const mounts = new Map<string, { base: URL; handle: Handler; env: Environment }>();

  async function answer(arrival: Arrival, signal: AbortSignal): Promise<Response> {
    const [, secret = '', path = '', search = ''] =
      /^\/([\w.]+)(\/[^?]*)?(?:\?(.*))?$/.exec(arrival.path) ?? [];
    const mount = mounts.get(secret);
    const url = mount && upstreamUrl(mount.base, path, search);
    if (!url) return refusal('this address is not below the base URL of a running trial.');
    // Claude Code warms its connection with this at moments of its own, so it is no exchange.
    if (arrival.method === 'HEAD' && path === '/api/hello') return new Response();
    try {
      const authorization = arrival.headers.find(([name]) => name === 'authorization')?.[1];
      const request = requestOf(arrival, inRegion(url, authorization, mount.env), signal);
      awsCallers.set(request, { env: mount.env });
      mountBases.set(request, mount.base);
      return await mount.handle(request);
    } catch (cause) {
      return refusal(messageOf(cause));
    }
  }

  // An idle connection is never closed from here: its client might be reusing it just then.
  const http1 = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) =>
    respondAsGateway(outgoing, (signal) => answer(arrivalOf(incoming), signal)),
  );
  let http2: Promise<Server> | undefined;
  const sockets = new Set<Socket>();

  /** One port serves both versions of HTTP, which a connection's first bytes tell apart. */
  async function handOver(socket: Socket): Promise<void> {
    await once(socket, 'readable');
    const start = socket.read() as Buffer | null;
    if (start === null) return void socket.destroy();
    socket.unshift(start);
    if (!start.subarray(0, HTTP2_PREFACE.length).equals(HTTP2_PREFACE)) {
      return void http1.emit('connection', socket);
    }
    socket.allowHalfOpen = false;
    http2 ??= import('./http2.ts').then(({ serveHttp2 }) => serveHttp2(answer));
    (await http2).emit('connection', socket);
  }

  const server = createNetServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('error', () => {}).once('close', () => sockets.delete(socket));
    handOver(socket).catch(() => socket.destroy());
  });
  const port = await listenOnLoopback(server);

  return {
    mount(upstreamBase, handle, env = {}) {
      // Google's SDK for Python leaves out the path and the token unless its base URL ends so.
      const ending = /aiplatform[\w.]*\.googleapis\.com$/.test(upstreamBase)
        ? '.googleapis.com'
        : '';
      const secret = randomBytes(16).toString('hex') + ending;
      mounts.set(secret, { base: new URL(upstreamBase), handle, env });
      return {
        url: `http://127.0.0.1:${port}/${secret}`,
        unmount: () => void mounts.delete(secret),
      };
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}

/** `answer` is given a signal that says when the client has hung up. */
export function respondAsGateway(
  outgoing: ServerResponse,
  answer: (signal: AbortSignal) => Promise<Response>,
): void {
  const hungUp = new AbortController();
  outgoing.once('close', () => outgoing.writableEnded || hungUp.abort());
  answer(hungUp.signal)
    .then((response) => writeResponse(response, outgoing))
    // A stream that broke must not look whole, but what came before the break is still sent.
    .catch(() => outgoing.socket?.destroySoon());
}

export function toRequest(incoming: IncomingMessage, url: URL, signal?: AbortSignal): Request {
  return requestOf(arrivalOf(incoming), url, signal);
}

export function requestOf(arrival: Arrival, url: URL, signal?: AbortSignal): Request {
  const { method, headers } = arrival;
  const body = method === 'GET' || method === 'HEAD' ? null : arrival.body;
  return new Request(url, { method, headers, body, signal, duplex: 'half' });
}

function arrivalOf(incoming: IncomingMessage): Arrival {
  const headers = Object.entries(incoming.headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  return { method: incoming.method ?? '', path: incoming.url ?? '', headers, body: incoming };
}

/** The gateway holds the whole body anyway, so there is no point in waiting for a slow reader. */
async function writeResponse(response: Response, outgoing: ServerResponse): Promise<void> {
  outgoing.writeHead(response.status, [...response.headers].flat());
  if (response.headers.get('content-type')?.includes('event-stream')) outgoing.flushHeaders();
  for await (const chunk of response.body ?? []) {
    if (outgoing.destroyed) return;
    outgoing.write(chunk);
  }
  outgoing.end();
}

/** Where a request for `path` and `search` below a mount goes; null if that is not below `base`. */
function upstreamUrl(base: URL, path: string, search: string): URL | null {
  // Checked decoded, since some servers decode `..%2f` before they resolve it.
  if (/(^|[/\\])\.\.($|[/\\;])/.test(unescape(path))) return null;
  const url = new URL(base);
  url.pathname = joinPaths(base.pathname.replace(/\/+$/, ''), path);
  url.search = [base.search.slice(1), search].filter(Boolean).join('&');
  return url;
}

/** Anthropic's SDK adds `/v1` to its base URL, and Vercel's expects it to be there already. */
function joinPaths(basePath: string, path: string): string {
  if (basePath === '' && /^\/messages($|\/)/.test(path)) return `/v1${path}`;
  if (/^\/v1\/messages($|\/)/.test(path)) return basePath.replace(/\/v1$/, '') + path;
  return basePath + path;
}
