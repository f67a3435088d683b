import { AsyncLocalStorage } from 'node:async_hooks';
import type { ServiceDesk } from '../../services/trial-services.ts';
import type { Fetch } from '../../types/environment.ts';
import type { MaskedOutput } from './masked-output.ts';

/** On whose behalf the user's code is running. */
export interface Scope {
  /** The trial's, or the start-up's. */
  fetch: Fetch;
  /** Takes its calls to services. */
  desk?: ServiceDesk;
  output: MaskedOutput;
  /** Takes an error that nothing caught. */
  crash(thrown: unknown): void;
}

/** One for the process: an SDK client that was built in an earlier run serves later ones too. */
export const scopes = new AsyncLocalStorage<Scope | undefined>();
