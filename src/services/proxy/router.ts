import type { IncomingMessage, ServerResponse } from 'node:http';
import { refusal } from '../../gateway/http/build-response.ts';
import { mountBases } from '../../gateway/http/request-keys.ts';
import { respondAsGateway, toRequest } from '../../gateway/transports/loopback.ts';
import type { TrialGateway } from '../../gateway/trial-gateway.ts';
import { isPathAtProvider } from '../../wire/provider/paths.ts';
import { respond } from '../http/serve.ts';
import type { RunServices } from '../run-services.ts';
import type { ServiceDesk } from '../trial-services.ts';
import { endpointOf, type UsersProxy } from './pass-on.ts';

/** Providers that have no preset, or a host for each customer or region. */
const PROVIDER_HOST =
  /^(?:api\.(?:mistral\.ai|x\.ai|together\.(?:xyz|ai)|fireworks\.ai|cerebras\.ai)|ai-gateway\.vercel\.sh|[\w-]+\.openai\.azure\.com|(?:[\w-]+-)?aiplatform(?:\.\w+\.rep)?\.googleapis\.com|bedrock-mantle\.[\w-]+\.api\.aws|bedrock-runtime(?:-fips)?\.[\w-]+\.amazonaws\.com)$/;

interface Trial {
  gateway: TrialGateway;
  services?: ServiceDesk;
}

/** The trials that one process serves. */
export interface Trials {
  running: Iterable<Trial>;
  trialOf(request: Request): Trial | undefined;
  askModel: (request: Request) => Promise<Response>;
}

export interface Routes {
  services: RunServices | undefined;
  /** Providers' base URLs. */
  providers: URL[];
  catchesProviders: boolean;
  usersProxy: UsersProxy;
  warn: (message: string) => void;
}

/** Decides where each of a process's calls goes: to the gateway, to a service's desk, or on. */
export class Router {
  readonly #routes: Routes;
  readonly #trials: Trials;
  /** Host and port of what agent-spec itself serves to the process, such as the gateway. */
  readonly #own = new Set<string>();

  constructor(routes: Routes, trials: Trials) {
    this.#routes = routes;
    this.#trials = trials;
  }

  addOwn(address: string): void {
    if (/^https?:/.test(address) && URL.canParse(address)) this.#own.add(keyOf(new URL(address)));
  }

  /** Whether calls to this origin are read. Any other host's are passed on unread. */
  reads(url: URL): boolean {
    const { services, catchesProviders } = this.#routes;
    return Boolean(services?.http.serviceAt(url)) || (catchesProviders && this.#isProvider(url));
  }

  /** Null for a request that is to be passed on. */
  listenerFor(incoming: IncomingMessage, url: URL): ((outgoing: ServerResponse) => void) | null {
    const { services, catchesProviders } = this.#routes;
    const service = services?.http.serviceAt(url);
    if (catchesProviders && this.#isProvider(url)) {
      if (!service && /websocket/i.test(incoming.headers.upgrade ?? '')) {
        const reason = `the agent opened a WebSocket to ${url.host}, which cannot be recorded. Have it use the provider's HTTP API in tests.`;
        this.#fail(reason);
        return (outgoing) => respondAsGateway(outgoing, async () => refusal(reason));
      }
      if (isPathAtProvider(incoming.method ?? '', url.pathname)) {
        return (outgoing) =>
          respondAsGateway(outgoing, (signal) => this.#askModel(toRequest(incoming, url, signal)));
      }
    }
    if (!services || !service) return null;
    return (outgoing) =>
      respond(outgoing, async (hungUp) => {
        const request = toRequest(incoming, url, hungUp);
        const desk = this.#trials.trialOf(request)?.services ?? services.outsideTrials;
        return services.http.handle(service, request, desk);
      });
  }

  /** Notes a call that is not recorded, and gives the proxy to send it through. Throws to refuse it. */
  wayTo(url: URL): URL | null {
    if (this.#own.has(keyOf(url))) return null;
    const { services, catchesProviders, usersProxy, warn } = this.#routes;
    if (!catchesProviders && this.#isProvider(url)) {
      warn(
        `The agent called ${url.host} by an address of its own, so those model calls are not recorded. To record them, set agentConfig.proxy: true.`,
      );
    }
    // A tunnel does not say which trial it serves, so it counts for all that are running.
    const running = [...this.#trials.running];
    const desks =
      running.length > 0 ? running.map((trial) => trial.services) : [services?.outsideTrials];
    const refusals = desks.flatMap((desk) => {
      try {
        if (desk) desk.undeclared(url.host);
        else warn(`The agent called ${url.host}, which is not a declared service.`);
        return [];
      } catch (cause) {
        return [cause];
      }
    });
    if (refusals.length > 0) throw refusals[0];
    return usersProxy(url);
  }

  /** The call was never seen, so an assertion that it was not made must not pass. */
  distrusted({ host }: URL): void {
    this.#fail(
      `the agent connected to ${host} and sent nothing, most likely because it does not trust the certificate of agent-spec's proxy. Have its client trust the file in SSL_CERT_FILE, or let it read the address from a variable.`,
    );
  }

  async #askModel(request: Request): Promise<Response> {
    const base = this.#routes.providers.find(({ href }) =>
      request.url.startsWith(href.replace(/\/?$/, '/')),
    );
    if (base) mountBases.set(request, base);
    return this.#trials.askModel(request);
  }

  #isProvider({ origin, protocol, host }: URL): boolean {
    if (protocol === 'https:' && PROVIDER_HOST.test(host)) return true;
    return this.#routes.providers.some((base) => base.origin === origin);
  }

  #fail(reason: string): void {
    const running = [...this.#trials.running];
    for (const { gateway } of running) gateway.state.ending.fail(reason);
    if (running.length === 0) this.#routes.warn(`Outside any trial, ${reason}`);
  }
}

function keyOf(url: URL): string {
  const { host, port } = endpointOf(url);
  return `${host} ${port}`;
}
