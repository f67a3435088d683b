import { createParser } from 'eventsource-parser';
import { fetchFailureOf, InfrastructureError } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import { patientFetch } from '../../base/patient-fetch.ts';
import type { Fetch } from '../../types/environment.ts';
import type { KnownService } from '../ask.ts';
import { readWhole } from '../http/exchange.ts';
import {
  fieldsOf,
  INITIALIZED,
  MAX_MESSAGE_BYTES,
  type Message,
  messageReader,
  PROBE,
  readMessage,
  tooLarge,
  writeMessage,
} from './messages.ts';

/** A connection to the real server. */
export interface Link {
  /** Over HTTP, it resolves once the response has been read. */
  send(message: Message, headers: Headers): Promise<void>;
  hasSession(): boolean;
  close(): Promise<void>;
}

export interface Listener {
  /** `during` is the id of the request whose response carried it, where the transport shows that. */
  receive(message: Message, during?: Message['id'], status?: number): void;
  /** Nothing more will come. */
  broke(cause: unknown): void;
}

/** Starts a stdio server. `ended` says how it ended, with the last of its standard error. */
export type StartServer = (
  command: string[],
  onOutput: (text: string) => void,
) => Promise<{
  stdin: NodeJS.WritableStream;
  ended: Promise<(advice: string) => string>;
  stop(): Promise<void>;
}>;

export function stdioLink(service: KnownService, start: StartServer, listener: Listener): Link {
  const server = `the MCP server of the service ${service.name}`;
  const read = messageReader(`the standard output of ${server}`, (each) => listener.receive(each));
  let isBroken = false;
  const starting = start(service.command ?? [], (text) => {
    try {
      if (!isBroken) read(text);
    } catch (cause) {
      isBroken = true;
      listener.broke(cause);
    }
  });
  const advice = `Nothing was recorded. Check services.${service.name}.mcp, and run again.`;
  starting
    .then(({ ended }) => ended)
    .then((describe) => new InfrastructureError(`${server} ${describe(advice)}`))
    .catch((cause: unknown) => cause)
    .then(
      (cause) => listener.broke(cause),
      () => {},
    );
  return {
    send: async (message) => void (await starting).stdin.write(`${writeMessage(message)}\n`),
    hasSession: () => false,
    close: async () => (await starting.catch(() => undefined))?.stop(),
  };
}

export const SESSION_HEADER = 'mcp-session-id';
export const NO_HTTP_SSE =
  'The deprecated HTTP+SSE transport cannot be recorded: use Streamable HTTP or stdio.';
const GOODBYE_MS = 1000;

export function httpLink(
  service: KnownService,
  url: string,
  fetch: Fetch,
  listener: Listener,
): Link {
  const from = `an answer of the service ${service.name}`;
  const closed = new AbortController();
  const agreed = new Map<string, string>();
  let lastHeaders = new Headers();

  function request(method: string, body: string | null, signal: AbortSignal): Promise<Response> {
    const headers = new Headers(lastHeaders);
    headers.delete(SESSION_HEADER);
    for (const [name, value] of agreed) headers.set(name, value);
    return patientFetch(fetch)(url, { method, headers, body, signal });
  }

  async function readEvents(response: Response, take: (message: Message) => boolean) {
    let isDone = false;
    let held = 0;
    const parser = createParser({
      onEvent({ event = 'message', data }) {
        held = 0;
        if (event === 'message' && data.trim() !== '') isDone ||= take(readMessage(data, from));
      },
    });
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      held += text.length;
      if (held > MAX_MESSAGE_BYTES) throw tooLarge(from);
      parser.feed(text);
      if (isDone) return true;
    }
    return false;
  }

  async function post(message: Message): Promise<void> {
    const { id, method } = message;
    const response = await request('POST', writeMessage(message), closed.signal);
    const { status, ok, headers } = response;
    if (id === undefined || method === undefined) return response.body?.cancel();
    const session = headers.get(SESSION_HEADER);
    if (session !== null) agreed.set(SESSION_HEADER, session);
    const take = (each: Message): boolean => {
      const { protocolVersion: version } = fieldsOf(method === 'initialize' ? each.result : {});
      if (typeof version === 'string') agreed.set('mcp-protocol-version', version);
      listener.receive(each.method ? each : { ...each, id }, id, status);
      return each.method === undefined;
    };

    if (ok && headers.get('content-type')?.includes('event-stream')) {
      if (await readEvents(response, take)) return;
      throw new Error('its stream ended before the result');
    }
    const text = Buffer.from(await readWhole(response, from)).toString();
    if (ok) return void take(readMessage(text, from));
    const { error } = fieldsOf(parseJson(text));
    const isOwn = 'code' in fieldsOf(error);
    const isTurnedAway = status === 401 || status === 403 || status >= 500;
    if (method === 'initialize' ? status !== 400 || !isOwn : method === PROBE && isTurnedAway) {
      throw new InfrastructureError(
        `the service ${service.name} answered ${method} with HTTP ${status}, and nothing was recorded. Check its URL and the agent's credentials. ${isTurnedAway ? '' : NO_HTTP_SSE}`.trim(),
      );
    }
    take({ error: isOwn ? error : { code: -32000, message: text } });
  }

  /** A server may put its requests on this stream, even in the middle of a call. It need not offer one. */
  async function listen(): Promise<void> {
    const response = await request('GET', null, closed.signal);
    if (!response.ok) return response.body?.cancel();
    readEvents(response, (each) => (listener.receive(each), false)).catch(() => {});
  }

  return {
    async send(message, headers) {
      lastHeaders = headers;
      try {
        await post(message);
      } catch (cause) {
        if (cause instanceof InfrastructureError) throw cause;
        throw new InfrastructureError(
          `the service ${service.name} gave no answer at ${new URL(url).host} (${fetchFailureOf(cause)}), and nothing was recorded. Start the MCP server or check its URL, and run again.`,
        );
      }
      // Not awaited: some servers hold back the headers until they have something to say.
      if (message.method === INITIALIZED && agreed.has(SESSION_HEADER)) listen().catch(() => {});
    },
    hasSession: () => agreed.has(SESSION_HEADER),
    async close() {
      closed.abort();
      if (!agreed.has(SESSION_HEADER)) return;
      await request('DELETE', null, AbortSignal.timeout(GOODBYE_MS)).then(
        (response) => response.body?.cancel(),
        () => {},
      );
    },
  };
}
