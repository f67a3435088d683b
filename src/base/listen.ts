import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';

/** Takes a free port that only this machine can reach, and gives it. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
