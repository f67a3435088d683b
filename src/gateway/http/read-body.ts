import { InfrastructureError } from '../../base/errors.ts';
import { MIB } from '../../base/files.ts';

const MAX_BODY_MIB = 100;
export const MAX_BODY_BYTES = MAX_BODY_MIB * MIB;

type Side = 'request' | 'response';

export function checkBodySize(side: Side, bytes: number): void {
  if (bytes > MAX_BODY_BYTES) throw tooLarge(side);
}

export function tooLarge(side: Side): InfrastructureError {
  const remedy =
    side === 'request' ? 'Send smaller or fewer attachments' : 'Ask the model for less output';
  return new InfrastructureError(
    `a model ${side} is over the limit of ${MAX_BODY_MIB} MiB. ${remedy}.`,
  );
}

/** The whole body, given up as soon as it is known to be over the limit. */
export async function readBody(
  side: Side,
  message: Request | Response,
  onChunk?: (chunk: Uint8Array) => void,
): Promise<Uint8Array> {
  checkBodySize(side, Number(message.headers.get('content-length')) || 0);
  const body = await readUpTo(MAX_BODY_BYTES, message, onChunk);
  if (body === null) throw tooLarge(side);
  return body;
}

/** Null as soon as the body is known to be longer. */
export async function readUpTo(
  maxBytes: number,
  { body }: Request | Response,
  onChunk?: (chunk: Uint8Array) => void,
): Promise<Uint8Array | null> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > maxBytes) return null;
    chunks.push(chunk);
    onChunk?.(chunk);
  }
  return Buffer.concat(chunks);
}
