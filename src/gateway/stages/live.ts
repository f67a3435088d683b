import { formatDuration } from '../../base/format.ts';
import type { GatewayCall } from '../http/live-call.ts';
import { RejectedCall, type Upstream } from '../upstream/upstream.ts';
import type { TrialState } from './stage.ts';

/**
 * An agent that drops a call after this much silence has hit a time-out of its own, which a replay
 * would never hit. One that drops it sooner has changed its mind, or exited.
 */
const AGENT_PATIENCE_MS = { forAnswer: 1000, withinStream: 4000 };

/** The last stage: one trial's live calls. Each ends up recorded, or makes the trial an `error`. */
export class LiveCalls {
  readonly #trial: TrialState;
  readonly #upstream: Upstream;
  readonly #unsettled = new Set<Promise<void>>();
  #awaitedByUs = 0;

  constructor(trial: TrialState, upstream: Upstream) {
    this.#trial = trial;
    this.#upstream = upstream;
  }

  /** Rejects as `fetch` does when the caller aborts, though the call goes on to be recorded. */
  send({ request, wire }: GatewayCall): Promise<Response> {
    const { redactor, clock, log, ending } = this.#trial;
    const call = log.startLive(wire.call);
    const finishedBefore = log.finished;
    // The provider may refuse what was replayed (another account's encrypted reasoning, an id that
    // has expired), and words that in any way. Only a trial that is live throughout can tell.
    const followsReplay = log.counts.replayed > 0;
    let setBack = false;
    let patienceEndsMs = AGENT_PATIENCE_MS.forAnswer;

    const sent = this.#upstream.send({
      request,
      wire,
      signal: ending.signal,
      mask: (text) => redactor.mask(text),
      addSecret: (value) => redactor.addSecret(value),
      onChunk() {
        setBack = false;
        patienceEndsMs = call.latencyMs() + AGENT_PATIENCE_MS.withinStream;
      },
      onSetback(from, to) {
        setBack = true;
        clock.excuse(from, to);
      },
    });

    return new Promise((resolve, reject) => {
      const { signal } = request.caller;
      const onAbort = (): void => {
        // If another call was answered meanwhile, this one lost a race that the agent set up.
        const lostPatience = log.finished === finishedBefore && call.latencyMs() >= patienceEndsMs;
        if (setBack || lostPatience) {
          ending.fail(
            `the agent stopped waiting for ${request.url.host}, which was slow to answer. Run again, or raise the time-out of the agent's own client.`,
          );
        }
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', onAbort);

      const settled = sent
        .then(async ({ response, answer }) => {
          if (followsReplay && response.status >= 400) {
            ending.askToRestart();
            reject(ending.signal.reason);
          } else resolve(response);
          call.finish(await answer);
        })
        .catch((cause: unknown) => {
          if (followsReplay && cause instanceof RejectedCall) ending.askToRestart();
          ending.fail(cause);
          reject(cause);
        })
        .finally(() => {
          signal?.removeEventListener('abort', onAbort);
          this.#unsettled.delete(settled);
        });
      this.#unsettled.add(settled);
    });
  }

  /** Waits until every call has been read to its end, or the trial is ended. */
  async settle(): Promise<void> {
    this.#awaitedByUs++;
    while (this.#unsettled.size > 0) await Promise.all(this.#unsettled);
    this.#awaitedByUs--;
  }

  /** Records the calls under way as unanswered, unless it is the provider that used up the time. */
  timeOut(): void {
    const { log, ending, clock } = this.#trial;
    const { timeoutMs } = clock;
    const calls = [...log.underWay];
    if (calls.length === 0) return;
    const longestMs = Math.max(...calls.map((call) => call.latencyMs()));
    // Once the agent has finished and only we are waiting, the time-out is not its doing.
    if (longestMs > timeoutMs / 2 || this.#awaitedByUs > 0) {
      ending.fail(
        `the provider had not finished an answer after ${formatDuration(longestMs)}, when the trial's ${formatDuration(timeoutMs)} were up. Run again, or raise \`timeout\` if the model needs longer.`,
      );
      return;
    }
    for (const call of calls) call.finish({ kind: 'unanswered', timeoutMs });
  }
}
