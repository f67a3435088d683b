import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { execa } from 'execa';
import { chatReply } from './server.ts';
import { specOf, startSuite } from './suite.ts';

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

function forward(client: Socket, port: number) {
  const target = connect(port, '127.0.0.1');
  client.pipe(target).pipe(client);
  for (const socket of [client, target]) socket.on('error', () => {});
}

/**
 * A suite whose provider only a proxy can reach: nothing listens at its base URL. With `https`,
 * the provider's certificate is its own authority, in the project's `cert.pem`.
 */
export async function startBehindProxy(scheme: 'http' | 'https', top: object = {}) {
  const suite = await startSuite(specOf([{ sample: 1 }], top), () => chatReply('good'));
  const { project } = suite;
  const servers: Server[] = [];
  const plainPort = Number(new URL(suite.server.url).port);
  let port = plainPort;
  if (scheme === 'https') {
    await execa({
      cwd: project.dir,
    })`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost -addext subjectAltName=DNS:localhost`;
    const identity = { key: project.read('key.pem'), cert: project.read('cert.pem') };
    servers.push(createTlsServer(identity, (client) => forward(client, plainPort)));
    port = await listen(servers[0]);
  }
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', (request, client: Socket) => {
    tunnels.push(request.url!);
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    forward(client, port);
  });
  servers.push(proxy);
  const proxyUrl = `http://127.0.0.1:${await listen(proxy)}`;
  return {
    ...suite,
    tunnels,
    proxyUrl,
    env: {
      ...suite.env,
      OPENAI_BASE_URL: `${scheme}://localhost:2/v1`,
      [`${scheme.toUpperCase()}_PROXY`]: proxyUrl,
    },
    async [Symbol.asyncDispose]() {
      for (const server of servers) server.close();
      await suite[Symbol.asyncDispose]();
    },
  };
}
