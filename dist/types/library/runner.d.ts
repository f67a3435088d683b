import type { CassetteFetch, CassetteFetchOptions, ClientBoundary, RunnerOptions, TestCassetteOptions, WrappedClient } from './types.js';
export type WithCassette = <Request = unknown, Response = unknown, Client extends ClientBoundary<Request, Response> = ClientBoundary<Request, Response>>(options: TestCassetteOptions<Request, Response, Client>) => Promise<WrappedClient<Client>>;
export type WithFetch = (options: CassetteFetchOptions & RunnerOptions) => Promise<CassetteFetch>;
export declare function clientFor(runner: string): WithCassette;
export declare function fetchFor(runner: string): WithFetch;
