import zlib from 'node:zlib';
import { codeOf, InfrastructureError } from '../../base/errors.ts';
import { MAX_BODY_BYTES, tooLarge } from './read-body.ts';

type Decoder = (bytes: Uint8Array, options: { maxOutputLength: number }) => Uint8Array;

/** Tried in order: some clients send `deflate` without its zlib header. */
const DECODERS = new Map<string, (Decoder | undefined)[]>([
  ['gzip', [zlib.gunzipSync]],
  ['x-gzip', [zlib.gunzipSync]],
  ['deflate', [zlib.inflateSync, zlib.inflateRawSync]],
  ['br', [zlib.brotliDecompressSync]],
  ['zstd', [zlib.zstdDecompressSync]],
]);

/** A request's body without its `content-encoding`. Bytes that are not what it says stay as they are. */
export function decompress(body: Uint8Array, contentEncoding: string): Uint8Array {
  return contentEncoding
    .toLowerCase()
    .split(/\s*,\s*/)
    .reduceRight(undo, body);
}

function undo(bytes: Uint8Array, coding: string): Uint8Array {
  for (const decode of DECODERS.get(coding) ?? []) {
    if (decode === undefined) {
      throw new InfrastructureError(
        `a request is compressed with ${coding}, which Node ${process.versions.node} cannot read, so it could not be redacted. Use Node 22.15 or later, or have the agent send gzip.`,
      );
    }
    try {
      return decode(bytes, { maxOutputLength: MAX_BODY_BYTES });
    } catch (error) {
      if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge('request');
    }
  }
  return bytes;
}
