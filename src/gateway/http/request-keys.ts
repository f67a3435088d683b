import { carriesKey } from '../../base/secret-names.ts';
import { DUMMY_KEY, type Redactor } from '../../redaction/redactor.ts';
import type { WireCall } from '../../wire/protocol.ts';
import { readCall } from '../../wire/protocols.ts';
import { readSignature } from '../clouds/signature.ts';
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
    .map(([, value]) => readSignature(value)?.keyId ?? value.replace(/^[\w-]+ +/, ''));
}

export function carriesDummyKey(request: HeldRequest): boolean {
  return fieldsOf(request).some(([, value]) => holdsDummyKey(value));
}

/** A Google token that was made from the placeholder account names the dummy key in its header. */
export function holdsDummyKey(value: string): boolean {
  const tokenHeader = /^Bearer (eyJ[\w-]+)=*\./.exec(value)?.[1] ?? '';
  return (value + Buffer.from(tokenHeader, 'base64url').toString()).includes(DUMMY_KEY);
}

function fieldsOf({ headers, url }: HeldRequest): [string, string][] {
  return url.search ? [...headers, ...url.searchParams] : [...headers];
}
