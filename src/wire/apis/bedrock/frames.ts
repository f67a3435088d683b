// AWS's binary event stream: https://smithy.io/2.0/aws/amazon-eventstream.html
import { EventStreamCodec } from '@smithy/core/event-streams';
import { isObject } from '../../../base/json.ts';
import type { JsonObject } from '../../../types/json.ts';
import { parseExactly, stringifyExactly } from '../../exact-numbers.ts';
import { omit } from '../../fields.ts';
import type { ParsedStream } from '../../http/event-stream.ts';

/** The statuses that these have when they come before the stream. */
const EXCEPTION_STATUSES: Partial<Record<string, number>> = {
  validationException: 400,
  throttlingException: 429,
};

const frames = new EventStreamCodec(
  (bytes: Uint8Array) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** Each event as `{ [its type]: payload }`. Null for a body that does not begin with a frame's length. */
export function readFrames(body: Uint8Array): ParsedStream | null {
  if (body[0] !== 0) return null;
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  const events: JsonObject[] = [];
  try {
    for (let at = 0; at < bytes.length; at += bytes.readUInt32BE(at)) {
      events.push(readFrame(bytes.subarray(at, at + bytes.readUInt32BE(at))));
    }
    return { events, done: false, broken: false };
  } catch {
    // A frame stops short, or fails its checksum.
    return { events, done: false, broken: true };
  }
}

function readFrame(frame: Uint8Array): JsonObject {
  const { headers, body } = frames.decode(frame);
  const header = (name: string): string => {
    const found = headers[`:${name}`];
    return found?.type === 'string' ? found.value : '';
  };
  const text = Buffer.from(body).toString();
  const payload = parseExactly(text);
  if (header('message-type') !== 'event') {
    const type = header('exception-type') || header('error-code');
    const message = header('error-message') || (payload ?? text);
    return { error: { type, code: EXCEPTION_STATUSES[type] ?? 500, message } };
  }
  if (!isObject(payload)) throw new SyntaxError('not JSON');
  // `p` is padding, of random length.
  return { [header('event-type')]: omit(payload, 'p') };
}

export function writeFrames(events: JsonObject[]): Uint8Array {
  return Buffer.concat(
    events.flatMap(Object.entries).map(([type, payload]) =>
      frames.encode({
        headers: {
          ':event-type': { type: 'string', value: type },
          ':content-type': { type: 'string', value: 'application/json' },
          ':message-type': { type: 'string', value: 'event' },
        },
        body: Buffer.from(stringifyExactly(payload)),
      }),
    ),
  );
}
