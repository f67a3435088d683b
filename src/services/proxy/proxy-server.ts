import { timingSafeEqual } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { addAbortSignal, type Duplex, pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { messageOf } from '../../base/errors.ts';
import { listenOnLoopback } from '../../base/listen.ts';
import { dial, endpointOf, passOn } from './pass-on.ts';
import type { Router } from './router.ts';

const USER = 'agentspec';
/** Some clients, such as git, send a password only once they have been asked for it. */
const CHALLENGE = { 'proxy-authenticate': 'Basic realm="agent-spec"' };

interface Setting {
  router: Router;
  password: string;
  identityOf: (host: string) => Promise<{ key: string; cert: string }>;
  warn: (message: string) => void;
}

/** An HTTP proxy on loopback. Its `url` holds the password, without which it serves nobody. */
export async function startProxyServer({
  router,
  password,
  identityOf,
  warn,
}: Setting): Promise<{ url: string; close: () => void }> {
  const login = Buffer.from(`Basic ${Buffer.from(`${USER}:${password}`).toString('base64')}`);
  const closing = new AbortController();
  const { signal } = closing;
  setMaxListeners(0, signal);
  /** For a tunnel that ends here, the origin that its client believes it has reached. */
  const origins = new WeakMap<Duplex, string>();
  const asked = new Set<string>();
  const logins = { refused: false, accepted: false };

  function isAgent({ headers }: IncomingMessage): boolean {
    const given = Buffer.from(headers['proxy-authorization'] ?? '');
    const fits = given.length === login.length && timingSafeEqual(given, login);
    logins[fits ? 'accepted' : 'refused'] = true;
    return fits;
  }

  async function onRequest(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const origin = origins.get(incoming.socket);
    if (origin === undefined && !isAgent(incoming)) throw new Refusal(407);
    const target = incoming.url ?? '';
    const url = parseTarget(origin ? origin + target.replace(/^https?:\/\/[^/]*/i, '') : target);
    asked.add(url.origin);
    const listener = router.listenerFor(incoming, url);
    if (listener) return listener(outgoing);
    const way = admit(url);
    if (/websocket/i.test(incoming.headers.upgrade ?? '')) {
      throw new Refusal(501, 'agent-spec: to pass this proxy, a WebSocket must use CONNECT.');
    }
    await passOn(incoming, outgoing, url, way, signal);
  }

  async function onConnect(incoming: IncomingMessage, client: Duplex): Promise<void> {
    if (!isAgent(incoming)) throw new Refusal(407);
    const established = (): unknown => client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    const [secure, plain] = [
      parseTarget(`https://${incoming.url}`),
      new URL(`http://${incoming.url}`),
    ];
    // Node's `fetch` asks for a tunnel for plain HTTP too.
    const read = [secure, plain].find((url) => router.reads(url));
    if (!read) {
      const url = plain.port ? secure : plain;
      const host = await dial(url, admit(url), signal);
      established();
      return void pipeline(client, host, client, () => {});
    }
    const serve = (socket: Duplex): void => {
      origins.set(socket, read.origin);
      server.emit('connection', socket);
    };
    if (read === plain) {
      established();
      return serve(client);
    }
    // Most clients reject a certificate with an alert. Node's hangs up after the handshake.
    const onEnd = (isAlert: boolean): void => {
      if (!signal.aborted && (isAlert || !asked.has(read.origin))) router.distrusted(read);
    };
    const tls = createTlsServer(await identityOf(endpointOf(read).host), (socket) =>
      serve(socket.once('close', () => onEnd(false))),
    );
    tls.on('tlsClientError', ({ code }: NodeJS.ErrnoException) => onEnd(code !== 'ECONNRESET'));
    established();
    // Half open, a connection whose client has gone would never be seen to end.
    client.allowHalfOpen = false;
    tls.emit('connection', client);
  }

  function admit(url: URL): URL | null {
    try {
      return router.wayTo(url);
    } catch (cause) {
      throw new Refusal(403, messageOf(cause));
    }
  }

  // An idle connection is never closed from here: its client might be reusing it just then.
  const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, (incoming, outgoing) => {
    onRequest(incoming, outgoing).catch((cause: unknown) => {
      if (outgoing.headersSent) return void outgoing.destroy();
      // For a host that is down, the agent should see what it would without a proxy: no answer.
      if (!(cause instanceof Refusal)) return void outgoing.destroy();
      outgoing.writeHead(cause.status, cause.headers).end(cause.message);
    });
  });
  server.on('connect', (incoming: IncomingMessage, client: Duplex, head: Buffer) => {
    addAbortSignal(signal, client).on('error', () => {});
    client.unshift(head);
    onConnect(incoming, client).catch((cause: unknown) => {
      const { status, headers, message } =
        cause instanceof Refusal ? cause : new Refusal(502, messageOf(cause));
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      client.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${lines.join('')}\r\n${message}`);
    });
  });
  const port = await listenOnLoopback(server);

  return {
    url: `http://${USER}:${password}@127.0.0.1:${port}`,
    close(): void {
      closing.abort();
      server.close().closeAllConnections();
      if (!logins.refused || logins.accepted) return;
      warn(
        "A call came to agent-spec's proxy without the password in HTTPS_PROXY, and was refused. If it was the agent's, have its client use that variable whole, or give the service an `env`.",
      );
    },
  };
}

class Refusal extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(status: number, reason = "agent-spec: this proxy serves only a trial's agent.") {
    super(reason);
    this.status = status;
    this.headers = {
      'content-type': 'text/plain',
      connection: 'close',
      ...(status === 407 && CHALLENGE),
    };
  }
}

function parseTarget(target: string): URL {
  if (/^https?:\/\//i.test(target) && URL.canParse(target)) return new URL(target);
  throw new Refusal(400, 'agent-spec: a request to a proxy must name an http:// or https:// URL.');
}
