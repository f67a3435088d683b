import { isUtf8 } from 'node:buffer';
import { parseJson } from '../../base/json.ts';
import type { Body } from '../../types/exchange.ts';
import { mapFields } from '../fields.ts';
import type { ValueMapper } from '../protocol.ts';

/** `{ json }` only where the sender says so or says nothing, since a text file must stay as it is. */
export function readBody(bytes: Uint8Array, contentType: string): Body {
  const buffer = withFixedBoundary(Buffer.from(bytes), contentType);
  if (!isUtf8(buffer) || buffer.includes(0)) return { base64: buffer.toString('base64') };
  const text = buffer.toString();
  const json = /^$|json\s*(;|$)/i.test(contentType) ? parseJson(text) : undefined;
  return json === undefined ? { text } : { json };
}

export function writeBody(body: Body): string | Uint8Array {
  if ('json' in body) return JSON.stringify(body.json);
  return 'text' in body ? body.text : Buffer.from(body.base64, 'base64');
}

export function mapBody(body: Body, map: ValueMapper): Body {
  return mapFields(body, ['json', 'text'], map);
}

/** A form's boundary is random, and would make every upload a miss. */
function withFixedBoundary(buffer: Buffer, contentType: string): Buffer {
  const boundary = /^multipart\/(?:form-data|related).*?boundary="?([^";]+)/i.exec(
    contentType,
  )?.[1];
  if (boundary === undefined) return buffer;
  return Buffer.from(
    buffer.toString('latin1').replaceAll(`--${boundary.trim()}`, '--boundary'),
    'latin1',
  );
}
