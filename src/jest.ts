import { clientFor, fetchFor, type WithCassette, type WithFetch } from './library/runner.ts';

export type {
  CassetteClient,
  CassetteFetch,
  ReplayContext,
  TestCassetteOptions,
} from './library/types.ts';

/** `createCassetteClient`, with the `AGENTCASSETTE_*` variables and the usage log. */
export const withJestCassette: WithCassette = clientFor('jest');

/** `createCassetteFetch`, with the `AGENTCASSETTE_*` variables and the usage log. */
export const withJestFetch: WithFetch = fetchFor('jest');
