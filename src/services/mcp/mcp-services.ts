import { lookUp } from '../../base/collections.ts';
import type { KnownService } from '../ask.ts';
import type { ServiceDesk } from '../trial-services.ts';
import type { Known } from './calls.ts';
import { Connection } from './connection.ts';
import { httpLink, type StartServer, stdioLink } from './link.ts';
import { type Executables, offerExecutables } from './stdio.ts';
import { StreamableHttp } from './streamable-http.ts';

interface Setting {
  startServer: StartServer;
  warn: (message: string) => void;
}

/** The ways in which an agent's MCP messages reach a desk. */
export class McpServices {
  readonly http = new StreamableHttp((service, path) => this.#connect(service, path));
  /** Nothing in a stdio message names its trial, so a process that serves many takes them in turn. */
  needsTrialsInTurn = false;
  /** The agent reached a real server outside any trial, which gives each trial something to store. */
  connectedLive = false;
  readonly #stdio: KnownService[];
  readonly #setting: Setting;
  /** Taken before any agent runs, so that live calls are not caught again. */
  readonly #fetch = globalThis.fetch;
  /** For the whole run, since an agent may list the tools once and keep them. */
  readonly #tools = new Map<KnownService, Known['tools']>();
  #shared: Executables | undefined;
  #running: ServiceDesk | undefined;

  constructor(services: readonly KnownService[], setting: Setting) {
    this.#stdio = services.filter(({ command }) => command !== null);
    this.#setting = setting;
  }

  async open(outsideTrials: ServiceDesk): Promise<void> {
    this.#shared = await this.offer(() => this.#running ?? outsideTrials);
  }

  /** Executables for a process of one trial. Undefined when no service is a stdio server. */
  async offer(currentDesk: () => ServiceDesk): Promise<Executables | undefined> {
    if (this.#stdio.length === 0) return undefined;
    return offerExecutables(this.#stdio, (service) => this.#connect(service), currentDesk);
  }

  /** Executables for a process that serves every trial, as this one does for a module. */
  share(): Pick<Executables, 'env' | 'urls'> | undefined {
    this.needsTrialsInTurn = this.#shared !== undefined;
    return this.#shared;
  }

  startTrial(desk: ServiceDesk): void {
    this.#running = desk;
  }

  async endTrial(): Promise<void> {
    this.#running = undefined;
    await this.#shared?.release();
  }

  async close(): Promise<void> {
    await Promise.all([this.#shared?.close(), this.http.close()]);
  }

  #connect(service: KnownService, path = ''): Connection {
    const { startServer, warn } = this.#setting;
    return new Connection({
      service,
      warn,
      tools: lookUp(this.#tools, service, () => new Map()),
      connect: (listener) =>
        service.command
          ? stdioLink(service, startServer, listener)
          : httpLink(service, service.origin + path, this.#fetch, listener),
    });
  }
}
