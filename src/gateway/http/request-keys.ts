import { DUMMY_KEY } from '../../redaction/redactor.ts';
import type { HeldRequest } from './read-request.ts';

const KEY_NAME =
  /^key$|(?:^|[-_])(?:authorization|auth|api[-_]?key|subscription-key|token|secret)$/i;

/** The credentials in a request's headers and query, without a scheme such as `Bearer`. */
export function keysOf(request: HeldRequest): string[] {
  return fieldsOf(request)
    .filter(([name]) => KEY_NAME.test(name))
    .map(([, value]) => value.replace(/^[\w-]+ +/, ''));
}

export function carriesDummyKey(request: HeldRequest): boolean {
  return fieldsOf(request).some(([, value]) => value.includes(DUMMY_KEY));
}

function fieldsOf({ headers, url }: HeldRequest): [string, string][] {
  return url.search ? [...headers, ...url.searchParams] : [...headers];
}
