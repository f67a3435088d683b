import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { BlockList, connect, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { connect as connectTls } from 'node:tls';
import { InputError } from '../../base/errors.ts';
import type { Environment } from '../../types/environment.ts';

/** Gives the proxy through which the agent would have reached a URL by itself, or null. */
export type UsersProxy = (url: URL) => URL | null;

export function usersProxy(env: Environment): UsersProxy {
  const read = (scheme: string): URL | null => {
    const names = [scheme, 'all'].flatMap((each) => [
      `${each}_proxy`,
      `${each.toUpperCase()}_PROXY`,
    ]);
    const name = names.find((each) => env[each]);
    if (name === undefined) return null;
    const address = env[name]?.includes('://') ? env[name] : `http://${env[name]}`;
    if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
    throw new InputError(
      `${name} is not the address of an HTTP proxy, so agent-spec's proxy cannot pass calls on to it. Write it as http://host:port, or unset it.`,
    );
  };
  const [plain, secure] = [read('http'), read('https')];
  const exempt = (env.no_proxy ?? env.NO_PROXY ?? '').toLowerCase().split(/[\s,]+/);
  return (url) => {
    if (exempt.some((entry) => covers(entry, url))) return null;
    return url.protocol === 'https:' ? secure : plain;
  };
}

/** An entry of `NO_PROXY` is `*`, a range such as 10.0.0.0/8, or a domain with or without a port. */
function covers(entry: string, url: URL): boolean {
  const { host, port } = endpointOf(url);
  const [, network = '', bits] = /^([\d.]+)\/([12]?\d|3[0-2])$/.exec(entry) ?? [];
  if (isIP(network)) {
    const range = new BlockList();
    range.addSubnet(network, Number(bits));
    return range.check(host);
  }
  const domain = entry.replace(/^\*?\./, '');
  const names = [host, `${url.hostname}:${port}`];
  return (
    entry === '*' || (domain !== '' && names.some((name) => `.${name}`.endsWith(`.${domain}`)))
  );
}

export function endpointOf({ hostname, port, protocol }: URL): { host: string; port: number } {
  const usualPort = protocol === 'https:' ? 443 : 80;
  return { host: hostname.replace(/^\[|\]$/g, ''), port: port ? Number(port) : usualPort };
}

/** A connection to the URL's host and port, through `proxy` if there is one. */
export async function dial(url: URL, proxy: URL | null, signal: AbortSignal): Promise<Duplex> {
  const { host, port } = endpointOf(url);
  if (proxy === null) {
    const socket = connect({ host, port, signal, noDelay: true });
    await once(socket, 'connect');
    return socket;
  }
  const path = `${url.hostname}:${port}`;
  const asking = askProxy(proxy, { method: 'CONNECT', path, signal }, { host: path }).end();
  const [{ statusCode }, socket, head] = (await once(asking, 'connect')) as [
    http.IncomingMessage,
    Duplex,
    Buffer,
  ];
  socket.unshift(head);
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Error(`the proxy ${proxy.host} answered ${statusCode}`);
}

/** Sends a request on as it came, and its response back. Nothing of either is kept. */
export async function passOn(
  incoming: http.IncomingMessage,
  outgoing: http.ServerResponse,
  url: URL,
  proxy: URL | null,
  signal: AbortSignal,
): Promise<void> {
  const { 'proxy-authorization': _login, 'proxy-connection': _kept, ...headers } = incoming.headers;
  const { method } = incoming;
  const isSecure = url.protocol === 'https:';
  let request: http.ClientRequest;
  if (proxy && !isSecure) {
    request = askProxy(proxy, { method, path: url.href, signal }, headers);
  } else {
    const socket = await dial(url, proxy, signal);
    const { host } = endpointOf(url);
    const createConnection = (): Duplex =>
      isSecure ? connectTls({ socket, host, servername: nameOf(url) }) : socket;
    request = http.request({ method, path: url.pathname + url.search, headers, createConnection });
  }
  outgoing.once('close', () => request.destroy());
  incoming.pipe(request.on('error', () => {}));
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  outgoing.writeHead(response.statusCode ?? 502, response.rawHeaders).flushHeaders();
  await pipeline(response, outgoing);
}

function askProxy(
  proxy: URL,
  options: http.RequestOptions,
  headers: http.IncomingHttpHeaders,
): http.ClientRequest {
  const login = Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString('base64');
  return (proxy.protocol === 'https:' ? https : http).request({
    ...options,
    ...endpointOf(proxy),
    // The default agent may be set to use a proxy itself.
    agent:
      proxy.protocol === 'https:'
        ? new https.Agent({ servername: nameOf(proxy) })
        : new http.Agent(),
    headers: { ...headers, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) },
  });
}

/** The name to ask a TLS server for; an IP address has none. */
function nameOf(url: URL): string {
  return isIP(endpointOf(url).host) ? '' : url.hostname;
}
