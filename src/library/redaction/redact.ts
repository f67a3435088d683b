import { isObject, plainCopy } from '../../base/json.ts';
import { isSecretField, isStandIn, SECRET_WORDS } from '../../base/secret-names.ts';
import { createRedactor, type Redactor } from '../../redaction/redactor.ts';
import type { Environment } from '../../types/environment.ts';
import type { JsonValue } from '../../types/json.ts';
import type { RedactionContext, RedactionOptions, RedactionRule } from '../types.ts';
import { replacementFor, rewrite } from './rules.ts';

const WHOLE_SECRET_WORD = new RegExp(`(?:${SECRET_WORDS.source})s?(?![a-z])`, 'i');

/** Secrets in text, email addresses and phone numbers are found besides, and are no rules. */
export const defaultRedactionRules: readonly RedactionRule[] = [
  { name: 'secret-key', match: (context) => isNamedSecret(context) || hasSecretWord(context) },
];

/** A copy of a JSON value, masked as a cassette's requests are. */
export function redact<T>(value: T, options: RedactionOptions = {}): T {
  const { includeDefaults = true, rules = [] } = options;
  const all = includeDefaults ? [...defaultRedactionRules, ...rules] : rules;
  const ruled = rewrite(plainCopy(value) as JsonValue, (context) => replacementFor(all, context));
  return redactorFor(options, {}).maskJson(ruled) as T;
}

export function redactorFor({ includeDefaults }: RedactionOptions, env: Environment): Redactor {
  const redactor = createRedactor({ redact: ['emails', 'phones'] }, env);
  if (includeDefaults !== false) return redactor;
  return {
    ...redactor,
    mask: (text) => text,
    maskJson: (value) => value,
    maskWithin: (walk) => walk((value) => value),
    createScanner: () => ({ prime: () => {}, find: () => [] }),
  };
}

/** What the redactor finds by its key, and can restore on replay. */
export function isNamedSecret({ key, value }: RedactionContext): boolean {
  const isScalar = typeof value === 'string' || typeof value === 'number';
  return key !== undefined && isScalar && isSecretField(key, String(value));
}

/** `password_hash` and `secretValue`, but neither `secretary` nor a schema's `password` property. */
function hasSecretWord({ path, key, value }: RedactionContext): boolean {
  if (key === undefined || !SECRET_WORDS.test(key)) return false;
  if (value === null || typeof value === 'boolean') return false;
  if (typeof value === 'string' && isStandIn(value)) return false;
  if (
    isObject(value) &&
    /\.(?:properties|\$defs|definitions)$/.test(path.slice(0, -key.length - 1))
  )
    return false;
  return WHOLE_SECRET_WORD.test(key.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));
}
