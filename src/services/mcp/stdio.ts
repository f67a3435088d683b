import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listenOnLoopback } from '../../base/listen.ts';
import type { KnownService } from '../ask.ts';
import type { Listening } from '../http/http-services.ts';
import type { ServiceDesk } from '../trial-services.ts';
import type { Connection } from './connection.ts';
import { type Emit, messageReader, writeMessage } from './messages.ts';

const SECRET_LENGTH = 32;

/** What the agent starts in place of the server. It joins its standard streams to this process. */
const relayTo = (port: number, secret: string): string => `
const socket = require('node:net').connect({ port: ${port}, host: '127.0.0.1', noDelay: true });
socket.write('${secret}');
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('close', () => process.stdin.destroy());
socket.on('error', () => {});
process.stdout.on('error', () => socket.destroy());
`;

/** The file is gone if the trial has ended meanwhile, which needs no stack trace. */
const START_RELAY = 'try { require(process.argv[1]) } catch { process.exitCode = 1 }';

export interface Executables extends Omit<Listening, 'close'> {
  /** Stops the real servers, and leaves the agent its connections for the next trial. */
  release(): Promise<void>;
  close(): Promise<void>;
}

/** Writes an executable for each stdio service. `currentDesk` is asked for each message. */
export async function offerExecutables(
  services: readonly KnownService[],
  connect: (service: KnownService) => Connection,
  currentDesk: () => ServiceDesk,
): Promise<Executables> {
  // Any user of this machine can reach the port, but only this one can read the folder.
  const bySecret = new Map(services.map((each) => [randomBytes(16).toString('hex'), each]));
  const sockets = new Set<Socket>();
  const connections = new Set<Connection>();

  function serve(socket: Socket, service: KnownService): void {
    const connection = connect(service);
    connections.add(connection);
    const emit: Emit = (message) => void socket.write(`${writeMessage(message)}\n`);
    const from = `what the agent sent to the service ${service.name}`;
    const read = messageReader(from, (message) => {
      const origin = { desk: currentDesk(), headers: new Headers(), emit };
      void connection.receive(message, origin).then((answer) => answer && emit(answer[0]));
    });
    socket.on('data', (text: string) => {
      try {
        read(text);
      } catch (cause) {
        currentDesk().fail(cause);
        socket.destroy();
      }
    });
    // A shell pipes its requests in, closes, and still waits for the answers.
    const finish = (): void => void connection.close().then(() => setImmediate(() => socket.end()));
    socket.once('end', finish).once('close', finish);
  }

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.setEncoding('utf8').on('error', () => socket.destroy());
    socket.on('readable', function greet() {
      const secret = socket.read(SECRET_LENGTH) as string | null;
      if (secret === null) return;
      socket.off('readable', greet);
      const service = bySecret.get(secret);
      if (service) serve(socket.resume(), service);
      else socket.destroy();
    });
  });
  const folder = mkdtempSync(join(tmpdir(), 'agentspec-mcp-'));
  const port = await listenOnLoopback(server.unref());

  const executables: Executables = {
    env: {},
    urls: {},
    async release() {
      await Promise.all([...connections].map((each) => each.release()));
    },
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await executables.release();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  for (const [secret, { name, env }] of bySecret) {
    const relay = join(folder, `${name}.cjs`);
    writeFileSync(relay, relayTo(port, secret));
    const path = writeExecutable(join(folder, name), ['-e', START_RELAY, relay]);
    executables.urls[name] = path;
    if (env !== null) executables.env[env] = path;
  }
  return executables;
}

/** It names this very Node, since the agent's PATH may hold none. */
function writeExecutable(path: string, args: string[]): string {
  const words = [process.execPath, ...args];
  if (process.platform === 'win32') {
    const line = words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ');
    writeFileSync(`${path}.cmd`, `@${line}\r\n`);
    return `${path}.cmd`;
  }
  const line = words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
  writeFileSync(path, `#!/bin/sh\nexec ${line}\n`, { mode: 0o700 });
  return path;
}
