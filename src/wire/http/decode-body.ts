import { isUtf8 } from 'node:buffer';
import { lookUp } from '../../base/collections.ts';
import type { JsonObject, JsonValue } from '../../types/json.ts';
import { readBody } from './body.ts';

const TEXT_TYPE = /^text\/|json|xml/i;

/** The same text in UTF-8, where it is in another charset. Any other bytes are given back. */
export function inUtf8(bytes: Uint8Array, contentType: string): Uint8Array {
  const [first, second] = bytes;
  const marked =
    first === 0xff && second === 0xfe
      ? 'utf-16le'
      : first === 0xfe && second === 0xff
        ? 'utf-16be'
        : undefined;
  const declared = /charset="?([\w:.-]+)/i.exec(contentType)?.[1];
  if (declared === undefined && !TEXT_TYPE.test(contentType)) return bytes;
  // Clients often declare a charset and send UTF-8 all the same.
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes;
  try {
    // Fatal, since two texts that were both read as U+FFFD would match.
    const decoder = new TextDecoder(marked ?? declared ?? 'latin1', { fatal: true });
    const text = decoder.decode(bytes);
    return text.includes('\0') ? bytes : Buffer.from(text);
  } catch {
    return bytes;
  }
}

/** A form's fields by name, as JSON, so that they are matched and redacted as JSON is. Else null. */
export function readForm(bytes: Uint8Array, contentType: string): JsonObject | null {
  if (!/^(?:multipart\/|application\/x-www-form-urlencoded)/i.test(contentType)) return null;
  const raw = Buffer.from(bytes).toString('latin1');
  const boundary = /boundary="?([^";]+)/i.exec(contentType)?.[1]?.trim();
  const fields = boundary ? multipartFields(raw, boundary) : encodedFields(raw, contentType);
  if (fields === null) return null;
  const byName = new Map<string, JsonValue[]>();
  for (const [name, value] of fields) lookUp(byName, name, () => []).push(value);
  const form = [...byName].map(([name, all]) => [name, all.length > 1 ? all : all[0]]);
  return { form: Object.fromEntries(form) as JsonObject };
}

/** `raw` has one character for each byte. */
function encodedFields(raw: string, contentType: string): [string, JsonValue][] | null {
  // `curl -d` gives JSON this type too.
  if (/^\s*[[{]/.test(raw)) return null;
  const decode = (text: string): Buffer =>
    Buffer.from(
      text
        .replaceAll('+', ' ')
        .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
      'latin1',
    );
  return raw.split('&').map((pair) => {
    const [name = '', ...value] = pair.split('=');
    const type = contentType.replace(/^[^;]*/, 'text/plain');
    return [decode(name).toString(), valueOf(decode(value.join('=')), type)];
  });
}

/** Null for a body that is not laid out as RFC 2046 says. */
function multipartFields(raw: string, boundary: string): [string, JsonValue][] | null {
  const [, ...parts] = `\r\n${raw}`.split(`\r\n--${boundary}`);
  if (!parts.pop()?.startsWith('--') || !parts.every((part) => part.includes('\r\n\r\n')))
    return null;
  return parts.map((part) => {
    const headEnd = part.indexOf('\r\n\r\n');
    const head = Buffer.from(part.slice(0, headEnd), 'latin1').toString();
    const find = (pattern: RegExp): string | undefined => pattern.exec(head)?.[1];
    const name = find(/; *name=("[^"]*"|[^;\s]*)/i)?.replaceAll('"', '') ?? '';
    const filename = find(/; *filename\*?=("[^"]*"|[^;\s]*)/i)?.replaceAll('"', '');
    const type = find(/^content-type: *(.*)/im);
    const content = valueOf(Buffer.from(part.slice(headEnd + 4), 'latin1'), type ?? 'text/plain');
    const isField = filename === undefined && /^text\/plain/i.test(type ?? 'text/plain');
    return [name, isField ? content : { filename: filename ?? null, type: type ?? null, content }];
  });
}

function valueOf(bytes: Uint8Array, contentType: string): JsonValue {
  // As text even if it is JSON, since a file's layout and long numbers count.
  const body = readBody(inUtf8(bytes, contentType), 'text/plain');
  return 'text' in body ? body.text : body;
}
