import type { CassetteClientOptions, ClientBoundary, WrappedClient } from './types.js';
/** Wraps the one function that calls a model, so that its calls are recorded or replayed. */
export declare function createCassetteClient<Request = unknown, Response = unknown, Client extends ClientBoundary<Request, Response> = ClientBoundary<Request, Response>>(options: CassetteClientOptions<Request, Response, Client>): Promise<WrappedClient<Client>>;
