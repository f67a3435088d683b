import type { AsyncLocalStorage } from 'node:async_hooks';
import { InfrastructureError } from '../../base/errors.ts';
import { listenOnLoopback } from '../../base/listen.ts';
import { urlOf } from '../../gateway/http/read-request.ts';
import { learnKeys } from '../../gateway/http/request-keys.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Fetch } from '../../types/environment.ts';
import type { KnownService } from '../ask.ts';
import type { StreamableHttp } from '../mcp/streamable-http.ts';
import type { ServiceDesk } from '../trial-services.ts';
import { catchNodeHttp } from './catch-node-http.ts';
import { exchange, readWhole } from './exchange.ts';
import { followRedirects } from './follow-redirects.ts';
import { serve } from './serve.ts';
import { watchOtherClients } from './watch-others.ts';

export interface Listening {
  /** The services' variables. */
  env: Record<string, string>;
  /** The same addresses, by the service's name. */
  urls: Record<string, string>;
  close(): void;
}

/** The ways in which an agent's HTTP requests reach a desk. */
export class HttpServices {
  readonly #services: readonly KnownService[];
  readonly #redactor: Redactor;
  readonly #mcp: StreamableHttp;
  /** Taken before any agent runs, so that live calls are not caught again. */
  readonly #fetch = globalThis.fetch;
  /** For each address that a process was given, its service's alias. */
  readonly #aliases = new Map<string, string>();

  constructor(services: readonly KnownService[], redactor: Redactor, mcp: StreamableHttp) {
    this.#services = services.toSorted((a, b) => b.basePath.length - a.basePath.length);
    this.#redactor = redactor;
    this.#mcp = mcp;
  }

  /** Services may share an origin. Its other paths go to the one with the shortest path. */
  serviceAt({ origin, pathname }: URL): KnownService | undefined {
    const there = this.#services.filter((each) => origin === each.origin || origin === each.alias);
    return there.find(({ basePath }) => `${pathname}/`.startsWith(`${basePath}/`)) ?? there.at(-1);
  }

  /** Answers a request for a service. Rejects, with the reason for the agent, if it gets no answer. */
  async handle(service: KnownService, request: Request, desk: ServiceDesk): Promise<Response> {
    const { method, headers } = request;
    const what = `a request to the service ${service.name}`;
    if (/websocket/i.test(headers.get('upgrade') ?? '')) {
      throw desk.fail(
        `${what} opens a WebSocket, which cannot be recorded. Have the agent use plain HTTP in tests, or take the service out of \`services\`.`,
      );
    }
    const body = await readWhole(request, what).catch((cause: unknown) => {
      throw cause instanceof InfrastructureError ? desk.fail(cause) : cause;
    });
    const url = new URL(request.url);
    const contentType = headers.get('content-type') ?? '';
    const held = { method, url, headers, contentType, body: this.steady(body), caller: request };
    // In a query, `key` and `token` often name data. Redaction goes by the field there.
    learnKeys({ ...held, url: new URL(url.origin) }, this.#redactor);
    this.#learnCookies(headers.get('cookie')?.split(';') ?? []);
    if (service.mcp) return this.#mcp.handle(service, held, desk);
    const response = await exchange(service, held, desk, this.#fetch);
    // These headers are never stored, but the agent may repeat their values elsewhere.
    learnKeys({ ...held, url: new URL(url.origin), headers: response.headers }, this.#redactor);
    this.#learnCookies(response.headers.getSetCookie());
    return response;
  }

  /** For code in this process: where it finds the services, by name and by variable. */
  addresses(): Omit<Listening, 'close'> {
    return addressesOf(this.#services, (each) => (each.env ? each.alias : each.origin));
  }

  /** A `fetch` that catches calls to services by their origin, and leaves the rest to `other`. */
  fetchFor(desk: ServiceDesk, other: Fetch): Fetch {
    const send = async (request: Request): Promise<Response> => {
      const handle = this.#route(new URL(request.url), desk);
      return handle ? handle(request) : other(request, { redirect: 'manual' });
    };
    return async (input, init) => {
      const url = urlOf(input);
      if (!URL.canParse(url) || !this.#route(new URL(url), desk)) return other(input, init);
      return followRedirects(new Request(input, init), send);
    };
  }

  /** Catches `node:http` too, in code whose scope has a desk. Gives the undo. */
  catchClients(scopes: AsyncLocalStorage<{ desk?: ServiceDesk } | undefined>): () => void {
    const stopCatching = catchNodeHttp((url) => {
      const desk = scopes.getStore()?.desk;
      const handle = desk && this.#route(url, desk);
      // Our own live call is not the agent's.
      return handle ? (request) => scopes.run(undefined, handle, request) : null;
    });
    const stopWatching = watchOtherClients((url) => {
      const desk = scopes.getStore()?.desk;
      const name = this.serviceAt(url)?.name;
      if (name !== undefined) {
        desk?.fail(
          `a request to the service ${name} opened a WebSocket, or came from a client such as the undici package, and cannot be recorded. It may have reached the real service. Use the global fetch or node:http.`,
        );
        return;
      }
      try {
        desk?.undeclared(url.host);
      } catch {
        // The trial has ended with the reason, and there is no caller to throw it to.
      }
    });
    return () => [stopCatching, stopWatching].forEach((stop) => stop());
  }

  /**
   * For another process: a port on loopback for each service with an `env`. A path would not do, as
   * clients drop it when they resolve `/orders` against their base URL.
   */
  async listen(deskFor: (request: Request) => ServiceDesk): Promise<Listening> {
    const origins = new Map<KnownService, string>();
    const withEnv = this.#services.filter(({ env }) => env !== null);
    const servers = await Promise.all(
      withEnv.map(async (service) => {
        const origin = (): string => origins.get(service) ?? '';
        const server = serve(origin, async (request) =>
          this.handle(service, request, deskFor(request)),
        );
        origins.set(service, `http://127.0.0.1:${await listenOnLoopback(server)}`);
        this.#aliases.set(origin(), service.alias);
        return server;
      }),
    );
    return {
      ...addressesOf(this.#services, (service) => origins.get(service) ?? service.origin),
      close: () => {
        for (const origin of origins.values()) this.#aliases.delete(origin);
        for (const server of servers) server.close().closeAllConnections();
      },
    };
  }

  /**
   * A body with aliases in place of the ports of `listen`. Clients quote the URL in their errors,
   * tools pass those to the model, and a port that is new in each trial would never replay.
   */
  steady(body: Uint8Array): Uint8Array {
    const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
    if (this.#aliases.size === 0 || !bytes.includes('//127.0.0.1:')) return body;
    const text = bytes
      .toString('latin1')
      .replace(/http:\/\/127\.0\.0\.1:\d+/g, (origin) => this.#aliases.get(origin) ?? origin);
    return Buffer.from(text, 'latin1');
  }

  /** A short value, such as a locale or a customer's number, is data and stays. */
  #learnCookies(cookies: readonly string[]): void {
    for (const cookie of cookies) {
      const value = /^[^=;]*="?([^\s";]{16,})/.exec(cookie)?.[1];
      if (value && /\d/.test(value)) this.#redactor.addSecret(value);
    }
  }

  #route(url: URL, desk: ServiceDesk): ((request: Request) => Promise<Response>) | null {
    const service = this.serviceAt(url);
    if (service) return (request) => this.handle(service, request, desk);
    if (/^https?:$/.test(url.protocol)) desk.undeclared(url.host);
    return null;
  }
}

function addressesOf(
  services: readonly KnownService[],
  originOf: (service: KnownService) => string | null,
): Omit<Listening, 'close'> {
  const addressOf = (each: KnownService): string => (originOf(each) ?? each.alias) + each.basePath;
  return {
    env: Object.fromEntries(
      services.flatMap((each) => (each.env ? [[each.env, addressOf(each)]] : [])),
    ),
    urls: Object.fromEntries(services.map((each) => [each.name, addressOf(each)])),
  };
}
