import { hash } from 'node:crypto';

/** Different requests, since a provider that is up may still fail on one input every time. */
const FAILED_REQUESTS_WHEN_DOWN = 3;

/** What all the trials of a run know about one account at one provider. */
export class AccountThrottle {
  /** Calls answered so far. */
  answers = 0;
  /** No call is sent before this moment of `performance.now()`. */
  resumeAt = 0;
  readonly #failedRequests = new Set<string>();
  readonly #halt = new AbortController();

  /** Aborted, with an error that says why, once no more calls are to be made. */
  get halted(): AbortSignal {
    return this.#halt.signal;
  }

  halt(reason: Error): void {
    this.#halt.abort(reason);
  }

  noteAnswer(): void {
    this.answers++;
    this.#failedRequests.clear();
  }

  /** True when so many have failed since the last answer that the provider is taken to be down. */
  noteFailure(requestBody: Uint8Array): boolean {
    this.#failedRequests.add(hash('sha256', requestBody));
    return this.#failedRequests.size >= FAILED_REQUESTS_WHEN_DOWN;
  }
}
