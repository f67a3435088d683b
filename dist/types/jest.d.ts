import { type WithCassette, type WithFetch } from './library/runner.js';
export type { CassetteClient, CassetteFetch, ReplayContext, TestCassetteOptions, } from './library/types.js';
/** `createCassetteClient`, with the `AGENTCASSETTE_*` variables and the usage log. */
export declare const withJestCassette: WithCassette;
/** `createCassetteFetch`, with the `AGENTCASSETTE_*` variables and the usage log. */
export declare const withJestFetch: WithFetch;
