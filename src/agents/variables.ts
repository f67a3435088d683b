import { InputError } from '../base/errors.ts';
import { DUMMY_KEY } from '../redaction/redactor.ts';
import type { Environment } from '../types/environment.ts';
import type { AgentSetting } from './agent.ts';

const CREDENTIAL_NAME = /(key|token|secret|password|credentials?|auth|authorization|cookie)$/i;

/** Undefined for a variable that is unset, empty as a secret is on a fork, or the dummy key. */
export function readVariable(env: Environment, name: string): string | undefined {
  const value = env[name]?.trim();
  return value && value !== DUMMY_KEY ? value : undefined;
}

export interface Expanded<T> {
  value: T;
  /** The variables that had no value. */
  missing: string[];
}

/**
 * Fills in each `${VAR}`. Where the variable's name or the `field` that holds it says that it is a
 * credential, its value becomes a secret, and the dummy key stands in when it is missing.
 */
export function expand(field: string, text: string, setting: AgentSetting): Expanded<string> {
  const missing: string[] = [];
  const value = text.replace(/\$\{(\w+)\}/g, (_match, name: string) => {
    const found = readVariable(setting.env, name);
    const isCredential = CREDENTIAL_NAME.test(field) || CREDENTIAL_NAME.test(name);
    if (found === undefined) missing.push(name);
    else if (isCredential) setting.addSecret(found);
    return found ?? (isCredential ? DUMMY_KEY : '');
  });
  return { value, missing };
}

export function expandAll(
  fields: Record<string, string | number | boolean> | undefined,
  setting: AgentSetting,
): Expanded<Record<string, string>> {
  const all: Expanded<Record<string, string>> = { value: {}, missing: [] };
  for (const [field, text] of Object.entries(fields ?? {})) {
    const { value, missing } = expand(field, String(text), setting);
    all.value[field] = value;
    all.missing.push(...missing);
  }
  return all;
}

/** `where` names the setting. The value is not quoted, as it may hold a credential. */
export function checkUrl(where: string, url: string): string {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
  throw new InputError(`${where} is not a URL; expected one that starts with http:// or https://.`);
}

/** Stands in for an address that a fork does not get. The name can never resolve. */
export const UNKNOWN_ADDRESS = 'https://unset.invalid';
