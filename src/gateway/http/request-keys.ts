import { carriesKey } from '../../base/secret-names.ts';
import { DUMMY_KEY, type Redactor } from '../../redaction/redactor.ts';
import type { WireCall } from '../../wire/protocol.ts';
import { readCall } from '../../wire/protocols.ts';
import type { HeldRequest } from './read-request.ts';

/** For a request that came in through a loopback mount, the base URL that the mount stands for. */
export const mountBases = new WeakMap<object, URL>();

/** Reads a request as a call, once the redactor has learned the credentials that it carries. */
export function readCallAndKeys(request: HeldRequest, redactor: Redactor): WireCall {
  learnKeys(request, redactor);
  return readCall({ ...request, base: mountBases.get(request.caller), isKey: redactor.isKey });
}

export function learnKeys(request: HeldRequest, redactor: Redactor): void {
  for (const key of keysOf(request)) redactor.addSecret(key);
  const basic = /^basic (.+)/i.exec(request.headers.get('authorization') ?? '')?.[1];
  if (basic)
    redactor.addSecret(
      Buffer.from(basic, 'base64')
        .toString()
        .replace(/^.*?:(?=.)|:$/, ''),
    );
}

/** The credentials in a request's headers and query, without a scheme such as `Bearer`. */
export function keysOf(request: HeldRequest): string[] {
  return fieldsOf(request)
    .filter(([name]) => carriesKey(name))
    .map(([, value]) => value.replace(/^[\w-]+ +/, ''));
}

export function carriesDummyKey(request: HeldRequest): boolean {
  return fieldsOf(request).some(([, value]) => value.includes(DUMMY_KEY));
}

function fieldsOf({ headers, url }: HeldRequest): [string, string][] {
  return url.search ? [...headers, ...url.searchParams] : [...headers];
}
