import { constants, createServer, type Http2Server, type ServerHttp2Stream } from 'node:http2';
import { setImmediate } from 'node:timers/promises';

/** A request as either version of HTTP delivers it. */
export interface Arrival {
  method: string;
  /** With the query. */
  path: string;
  headers: [string, string][];
  body: AsyncIterable<Uint8Array>;
}

/**
 * A server of HTTP/2 without TLS, which AWS's SDK for JavaScript speaks to Bedrock. It is handed its
 * connections. `answer` is given a signal that says when the client has hung up.
 */
export function serveHttp2(
  answer: (arrival: Arrival, signal: AbortSignal) => Promise<Response>,
): Http2Server {
  return createServer({ maxOutstandingPings: 1000 }).on('stream', (stream, fields) => {
    const hungUp = new AbortController();
    stream.on('error', () => {}).once('aborted', () => hungUp.abort());
    const { ':method': method = '', ':path': path = '', ':authority': host } = fields;
    const headers = Object.entries({ host, ...fields })
      .filter(([name]) => !name.startsWith(':'))
      .flatMap(([name, values = []]) => [values].flat().map((v): [string, string] => [name, v]));
    // Reading the request to its end must leave the stream open for the answer.
    const body = stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>;
    answer({ method, path, headers, body }, hungUp.signal)
      .then((response) => writeResponse(response, stream))
      // A stream that broke must not look whole, as it would after `close`.
      .catch((cause: unknown) => stream.destroy(new Error('The answer broke off', { cause })));
  });
}

async function writeResponse(response: Response, stream: ServerHttp2Stream): Promise<void> {
  const status = { [constants.HTTP2_HEADER_STATUS]: response.status };
  stream.respond({ ...Object.fromEntries(response.headers), ...status });
  for await (const chunk of response.body ?? []) {
    if (stream.destroyed) return;
    await new Promise((sent) => stream.write(chunk, sent));
  }
  // On Node 24, a client that starts to read a stream after it has closed gets "Premature close",
  // and a replay is that fast. So the end waits until the client has seen the start.
  await new Promise((seen) => (stream.session ? stream.session.ping(seen) : seen(null)));
  await setImmediate();
  stream.end();
}
