import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { createServer } from 'node:tls';
import { execa } from 'execa';
import { createProject } from '../support/project.ts';
import { startServer } from '../support/server.ts';

/** Debian's, which has the packages that .ci/run installs. */
export const PYTHON = process.env.TEST_PYTHON ?? '/usr/bin/python3';

/** A server on loopback with a certificate of its own, in the file `authority`. */
export async function startSecureServer(answer: Parameters<typeof startServer>[0]) {
  const folder = createProject();
  await execa({
    cwd: folder.dir,
  })`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem -subj /CN=${crypto.randomUUID()} -addext subjectAltName=DNS:localhost,IP:127.0.0.1`;
  const plain = await startServer(answer);
  const identity = { key: folder.read('key.pem'), cert: folder.read('cert.pem') };
  const front = createServer(identity, (client) => {
    const target = connect(Number(new URL(plain.url).port), '127.0.0.1');
    client.pipe(target).pipe(client);
    for (const socket of [client, target]) socket.on('error', () => {});
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const host = `localhost:${(front.address() as AddressInfo).port}`;
  const close = async () => {
    front.close();
    await plain.close();
  };
  return {
    host,
    url: `https://${host}`,
    authority: folder.path('cert.pem'),
    requests: plain.requests,
    close,
    async [Symbol.asyncDispose]() {
      await close();
      folder.remove();
    },
  };
}
