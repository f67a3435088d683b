import { isObject } from '../base/json.ts';
import { isSecretField, isSecretName } from '../base/secret-names.ts';
import { isSignatureKey } from '../wire/model/provider-state.ts';
import { isPhoneField } from './detect/find-personal-data.ts';
import { NUMBER_MARK, numberPlaceholder } from './placeholders.ts';

/** What a text's place says about it. In `sealed` text, such as a signature, only known secrets count. */
export type TextRole = 'plain' | 'sealed' | 'secret' | 'phone';

export type TextMapper = (text: string, role: TextRole) => string;

export function roleOf(key: string, text: string): TextRole {
  if (key === '') return 'plain';
  // A tool's own `signature` field may hold the foot of an email.
  if (isSignatureKey(key) && !/[\s@]/.test(text)) return 'sealed';
  if (isSecretField(key, text)) return 'secret';
  return isPhoneField(key, text) ? 'phone' : 'plain';
}

/** A copy of a JSON value with every text mapped, keys included. `key` is the field it is in. */
export function mapTexts<T>(value: T, map: TextMapper, key = ''): T {
  return mapValue(value, map, key) as T;
}

function mapValue(value: unknown, map: TextMapper, key: string): unknown {
  if (typeof value === 'string') {
    const placeholder = numberPlaceholder(value);
    if (placeholder === undefined) return map(value, roleOf(key, value));
    return mapNumber(placeholder, map, 'secret');
  }
  if (typeof value === 'number') {
    const role = roleOf(key, String(value));
    return role === 'secret' || role === 'phone' ? mapNumber(String(value), map, role) : value;
  }
  if (Array.isArray(value)) {
    return value.map((item) => mapValue(item, map, typeof item === 'number' ? '' : key));
  }
  if (!isObject(value) || value instanceof Date) return value;

  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => {
      // In log probabilities, a `token` is a piece of the answer.
      const field = name === 'token' && 'logprob' in value ? '' : name;
      // If a password is "password", the key `password` must stay: it is what marks the value as secret.
      return [map(name, isSecretName(name) ? 'sealed' : 'plain'), mapValue(item, map, field)];
    }),
  );
}

function mapNumber(text: string, map: TextMapper, role: TextRole): string | number {
  const mapped = map(text, role);
  return mapped !== '' && Number.isFinite(Number(mapped)) ? Number(mapped) : mapped + NUMBER_MARK;
}
