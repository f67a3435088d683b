import { forwardedResponse } from './build-response.ts';
import { readBody } from './read-body.ts';

/**
 * Passes a live body on as it arrives, and reads it to its end even if the caller cancels or
 * aborts. `body` rejects when the connection breaks, and so does the caller's stream.
 */
export function teeResponse(
  original: Response,
  callerSignal?: AbortSignal | null,
  onChunk?: () => void,
): { response: Response; body: Promise<Uint8Array> } {
  let caller: ReadableStreamDefaultController<Uint8Array> | undefined;
  const stream = new ReadableStream<Uint8Array>({
    start: (controller) => void (caller = controller),
    cancel: () => (caller = undefined),
  });
  const breakOff = (reason: unknown): void => {
    caller?.error(reason);
    caller = undefined;
  };
  const onAbort = (): void => breakOff(callerSignal?.reason);
  callerSignal?.addEventListener('abort', onAbort);

  const body = readBody('response', original, (chunk) => {
    onChunk?.();
    caller?.enqueue(chunk);
  });
  void body
    .then(() => caller?.close(), breakOff)
    .finally(() => callerSignal?.removeEventListener('abort', onAbort));
  return { response: forwardedResponse(original, stream), body };
}
