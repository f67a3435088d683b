import type { CassetteFetch, CassetteFetchOptions } from './types.js';
/** A `fetch` to give an SDK, which records or replays every request that it is handed. */
export declare function createCassetteFetch(options: CassetteFetchOptions): Promise<CassetteFetch>;
