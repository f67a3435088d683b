import { InfrastructureError } from '../../base/errors.ts';
import { MIB } from '../../base/files.ts';

const MAX_BODY_MIB = 100;
export const MAX_BODY_BYTES = MAX_BODY_MIB * MIB;

type Side = 'request' | 'response';

export function checkBodySize(side: Side, bytes: number): void {
  if (bytes <= MAX_BODY_BYTES) return;
  const remedy =
    side === 'request' ? 'Send smaller or fewer attachments' : 'Ask the model for less output';
  throw new InfrastructureError(
    `a model ${side} is over the limit of ${MAX_BODY_MIB} MiB. ${remedy}.`,
  );
}

/** The whole body, given up as soon as it is known to be over the limit. */
export async function readBody(
  side: Side,
  { body, headers }: Request | Response,
  onChunk?: (chunk: Uint8Array) => void,
): Promise<Uint8Array> {
  checkBodySize(side, Number(headers.get('content-length')) || 0);
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    checkBodySize(side, bytes);
    chunks.push(chunk);
    onChunk?.(chunk);
  }
  return Buffer.concat(chunks);
}
