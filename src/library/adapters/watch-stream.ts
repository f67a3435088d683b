import { isObject } from '../../base/json.ts';
import type { JsonObject } from '../../types/json.ts';
import { asBody } from './adapters.ts';

type SdkStream = AsyncIterable<unknown> & { controller?: AbortController };

export function isStream(value: unknown): value is SdkStream {
  return isObject(value) && Symbol.asyncIterator in value;
}

/**
 * Passes a stream on as it arrives, and hands its events to `onEnd` before the reader's loop ends.
 * If the reader leaves early, the rest is read all the same, since half an answer cannot be replayed.
 */
export function watchStream(
  stream: SdkStream,
  onEnd: (events: JsonObject[]) => Promise<void>,
  onError: (error: unknown) => Promise<void>,
): SdkStream {
  const source = stream[Symbol.asyncIterator]();
  const events: JsonObject[] = [];
  let ended = false;

  async function next(): Promise<IteratorResult<unknown>> {
    if (ended) return { done: true, value: undefined };
    const step = await source.next().catch(async (error: unknown) => {
      ended = true;
      await onError(error);
      throw error;
    });
    if (!step.done) events.push(asBody(step.value));
    else if (!ended) {
      ended = true;
      await onEnd(events);
    }
    return step;
  }

  const watched: AsyncIterableIterator<unknown> & SdkStream = {
    controller: stream.controller,
    next,
    async return(value: unknown) {
      while (!ended) await next();
      return { done: true, value };
    },
    [Symbol.asyncIterator]: () => watched,
  };
  return watched;
}
