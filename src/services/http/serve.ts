import { createServer, type Server, type ServerResponse } from 'node:http';
import { messageOf } from '../../base/errors.ts';
import { toRequest } from '../../gateway/transports/loopback.ts';
import { Disconnected } from '../ask.ts';

/** A server, not yet listening, for requests to `origin()`. */
export function serve(
  origin: () => string,
  handle: (request: Request) => Promise<Response>,
): Server {
  // An idle connection is never closed from here: its client might be reusing it just then.
  return createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    // A client that believes it is talking to a proxy sends the whole URL.
    const path = (incoming.url ?? '/').replace(/^https?:\/\/[^/]*/i, '');
    respond(outgoing, async (hungUp) =>
      handle(toRequest(incoming, new URL(origin() + path), hungUp)),
    );
  });
}

/** Sends a service's answer. A refused call is a 400: none is retried. */
export function respond(
  outgoing: ServerResponse,
  answer: (hungUp: AbortSignal) => Promise<Response>,
): void {
  const hungUp = new AbortController();
  outgoing.once('close', () => outgoing.writableEnded || hungUp.abort());
  // The date would differ on replay, and a client may show its model the headers.
  outgoing.sendDate = false;
  const send = async (response: Response): Promise<void> => {
    for (const [name, value] of response.headers) outgoing.appendHeader(name, value);
    outgoing.statusCode = response.status;
    if (response.headers.get('content-type') !== 'text/event-stream') {
      return void outgoing.end(Buffer.from(await response.arrayBuffer()));
    }
    // An MCP server may wait for the client's reply to one event before it sends the next.
    for await (const chunk of response.body ?? []) outgoing.write(chunk);
    outgoing.end();
  };
  answer(hungUp.signal)
    .then(send)
    .catch((cause: unknown) => {
      if (cause instanceof Disconnected) return void outgoing.destroy();
      outgoing.writeHead(400, { 'content-type': 'application/json', connection: 'close' });
      outgoing.end(JSON.stringify({ error: messageOf(cause) }));
    });
}
