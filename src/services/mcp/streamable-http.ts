import { randomUUID } from 'node:crypto';
import { headersForProvider } from '../../gateway/http/forward-headers.ts';
import type { HeldRequest } from '../../gateway/http/read-request.ts';
import type { KnownService } from '../ask.ts';
import type { ServiceDesk } from '../trial-services.ts';
import type { Connection } from './connection.ts';
import { NO_HTTP_SSE, SESSION_HEADER } from './link.ts';
import { type Message, readMessage, writeMessage } from './messages.ts';

/** Serves the agent's Streamable HTTP clients. Their sessions are ours, and never the real server's. */
export class StreamableHttp {
  readonly #connect: (service: KnownService, path: string) => Connection;
  readonly #sessions = new Map<string | null, Connection>();

  constructor(connect: (service: KnownService, path: string) => Connection) {
    this.#connect = connect;
  }

  async handle(service: KnownService, request: HeldRequest, desk: ServiceDesk): Promise<Response> {
    const { method, url, headers } = request;
    const sessionId = headers.get(SESSION_HEADER);
    const session = this.#sessions.get(sessionId);
    const to = `the service ${service.name}`;
    if (url.pathname.replace(/\/+$/, '') !== service.basePath) {
      throw desk.fail(
        `${method} ${url.pathname} is not the MCP endpoint of ${to}. Declare that address as a service of its own.`,
      );
    }
    if (method === 'GET' && !session && headers.get('accept') === 'text/event-stream') {
      if (!headers.has('mcp-protocol-version'))
        throw desk.fail(`the agent opened an event stream to ${to} first. ${NO_HTTP_SSE}`);
    }
    if (sessionId !== null && !session) return new Response(null, { status: 404 });
    if (method === 'DELETE' && session) {
      await session.close();
      this.#sessions.delete(sessionId);
      return new Response(null, { status: 200 });
    }
    // All that the server says goes with the answer to a POST, so there is no stream to GET.
    if (method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } });

    let message: Message;
    try {
      message = readMessage(Buffer.from(request.body).toString(), `a request to ${to}`);
    } catch (cause) {
      throw desk.fail(cause);
    }
    const connection = session ?? this.#connect(service, url.pathname + url.search);
    const opened = !session && message.method === 'initialize' ? randomUUID() : null;
    if (opened) this.#sessions.set(opened, connection);
    const head = (type: string): Headers =>
      new Headers({ 'content-type': type, ...(opened && { [SESSION_HEADER]: opened }) });

    // JSON, unless something must be said ahead of the response.
    return new Promise((resolve) => {
      let events: WritableStreamDefaultWriter<string> | undefined;
      const emit = (each: Message): void => {
        if (!events) {
          const { readable, writable } = new TextEncoderStream();
          events = writable.getWriter();
          resolve(new Response(readable, { headers: head('text/event-stream') }));
        }
        events.write(`event: message\ndata: ${writeMessage(each)}\n\n`).catch(() => {});
      };
      const origin = {
        desk,
        headers: headersForProvider(headers),
        emit,
        signal: request.caller?.signal,
      };
      void connection.receive(message, origin).then(async (answer) => {
        if (!answer) resolve(new Response(null, { status: 202 }));
        else if (events) emit(answer[0]);
        else {
          const init = { status: answer[1], headers: head('application/json') };
          resolve(new Response(writeMessage(answer[0]), init));
        }
        events?.close().catch(() => {});
        if (!session && !opened) await connection.close();
      });
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.values()].map((session) => session.release()));
  }
}
