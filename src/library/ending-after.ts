import { forwardedResponse } from '../gateway/http/build-response.ts';

/** An SDK may stop reading at one of these, before the body ends. */
const LAST_EVENT =
  /[\r\n](?:data: ?\[DONE\]|event: ?(?:message_stop|response\.(?:completed|incomplete)))/;
/** Enough of the last chunk to see one that is split over two. */
const OVERLAP = 32;

/** A streamed response whose end is held back until it is saved: a test may end when its stream does. */
export function endingAfter(saved: Promise<void>, response: Response): Response {
  let recent = '';
  const holding = new TransformStream<Uint8Array, Uint8Array>({
    async transform(chunk, controller) {
      recent = recent.slice(-OVERLAP) + Buffer.from(chunk).toString('latin1');
      if (LAST_EVENT.test(recent)) await saved;
      controller.enqueue(chunk);
    },
    flush: () => saved,
  });
  return response.body ? forwardedResponse(response, response.body.pipeThrough(holding)) : response;
}
