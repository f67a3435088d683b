/**
 * Loaded into the agent's Node processes. From 22.21 and 24.5 on, `NODE_USE_ENV_PROXY` sends `fetch`
 * and the default agents of `node:http` through the proxy. This does the same for an older Node,
 * whose calls would otherwise reach the real services unseen.
 */
export const NODE_PRELOAD = `'use strict';
const address = process.env.HTTPS_PROXY;
if (address?.startsWith('http://agentspec:') && !process.allowedNodeEnvironmentFlags.has('--use-env-proxy')) {
  const [http, https, net, tls] = ['http', 'https', 'net', 'tls'].map((name) => require(name));
  const proxy = new URL(address);
  const login = Buffer.from(proxy.username + ':' + proxy.password).toString('base64');

  const tunnel = (options, secure, done) => {
    const host = (options.hostname || options.host).replace(/^\\[|\\]$/g, '');
    const path = (net.isIPv6(host) ? '[' + host + ']' : host) + ':' + (options.port || (secure ? 443 : 80));
    const headers = { host: path, 'proxy-authorization': 'Basic ' + login };
    http
      .request({ host: proxy.hostname, port: proxy.port, method: 'CONNECT', path, headers, agent: false })
      .once('error', done)
      .once('connect', ({ statusCode }, socket) => {
        if (statusCode !== 200) {
          socket.destroy();
          return done(new Error('The proxy answered ' + statusCode + ' for ' + path));
        }
        if (!secure) return done(null, socket);
        const servername = options.servername || (net.isIP(host) ? undefined : host);
        const secured = tls.connect({ ...options, path: undefined, host, servername, socket });
        secured.once('error', done).once('secureConnect', () => done(null, secured.off('error', done)));
      })
      .end();
  };

  for (const { globalAgent } of [http, https]) {
    const direct = globalAgent.createConnection.bind(globalAgent);
    globalAgent.createConnection = (options, done) =>
      options.socketPath ? direct(options, done) : tunnel(options, globalAgent === https.globalAgent, done);
  }

  // Node does not export the class of fetch's dispatcher, but makes one when Headers is first read.
  const DISPATCHER = Symbol.for('undici.globalDispatcher.1');
  if (globalThis.Headers && /^_?Agent/.test(globalThis[DISPATCHER]?.constructor.name)) {
    const connect = (options, done) => tunnel(options, options.protocol === 'https:', done);
    globalThis[DISPATCHER] = new globalThis[DISPATCHER].constructor({ connect });
  }
}
`;
