import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unescape } from 'node:querystring';
import { messageOf } from '../../base/errors.ts';
import { refusal } from '../http/build-response.ts';
import { mountBases } from '../http/request-keys.ts';

type Handler = (request: Request) => Promise<Response>;

export interface Loopback {
  /**
   * A base URL on loopback, under an unguessable path. A request below it goes to `handle`,
   * addressed to the same path below `upstreamBase`.
   */
  mount(upstreamBase: string, handle: Handler): { url: string; unmount(): void };
  close(): Promise<void>;
}

export async function startLoopback(): Promise<Loopback> {
  const mounts = new Map<string, { base: URL; handle: Handler }>();

  async function answer(incoming: IncomingMessage, signal: AbortSignal): Promise<Response> {
    const [, secret = '', path = '', search = ''] =
      /^\/(\w+)(\/[^?]*)?(?:\?(.*))?$/.exec(incoming.url ?? '') ?? [];
    const mount = mounts.get(secret);
    const url = mount && upstreamUrl(mount.base, path, search);
    if (!url) return refusal('this address is not below the base URL of a running trial.');
    // Claude Code warms its connection with this at moments of its own, so it is no exchange.
    if (incoming.method === 'HEAD' && path === '/api/hello') return new Response();
    try {
      const request = toRequest(incoming, url, signal);
      mountBases.set(request, mount.base);
      return await mount.handle(request);
    } catch (cause) {
      return refusal(messageOf(cause));
    }
  }

  // An idle connection is never closed from here: its client might be reusing it just then.
  const server = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) =>
    respondAsGateway(outgoing, (signal) => answer(incoming, signal)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  return {
    mount(upstreamBase, handle) {
      const secret = randomBytes(16).toString('hex');
      mounts.set(secret, { base: new URL(upstreamBase), handle });
      return {
        url: `http://127.0.0.1:${port}/${secret}`,
        unmount: () => void mounts.delete(secret),
      };
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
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
  const { method } = incoming;
  const headers = Object.entries(incoming.headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const body = method === 'GET' || method === 'HEAD' ? null : incoming;
  return new Request(url, { method, headers, body, signal, duplex: 'half' });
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
