import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { MIB } from '../base/files.ts';
import { isDistinctive, isSecretVariable } from '../base/secret-names.ts';
import type { Environment } from '../types/environment.ts';
import { findSecrets } from './detect/find-secrets.ts';

/** `.env`, `.env.local`, `test.env`, but no `.env.example`. */
const ENV_FILE = /^(?!.*(?:example|sample|template|dist))(?:\.env(?:\..+)?|.+\.env)$/;
/** `Server=db;Pwd=…` */
const IN_CONNECTION_STRING = /(?<=(?:^|;) *(?:pwd|password|\w*key|\w*signature) *=)[^;]+/gi;

/** The values of the variables that are named like keys, and the secrets within those values. */
export function secretsInVariables(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value = '']) => {
    if (isSecretVariable(name, value)) return [value, ...partsOf(name, value)];
    // The password in a DATABASE_URL.
    return /:\/\/.*@/.test(value) ? foundIn(value).filter(isDistinctive) : [];
  });
}

/** An agent takes one key of a list, or the password of a connection string, and uses it alone. */
function partsOf(name: string, value: string): string[] {
  const listed = /S$/i.test(name) && !value.startsWith('{') ? value.split(/[\s,;"'[\]]+/) : [];
  const fields = value.match(IN_CONNECTION_STRING) ?? [];
  return [...listed.filter(isDistinctive), ...fields, ...foundIn(value)];
}

function foundIn(value: string): string[] {
  return findSecrets(value).map(({ start, end }) => value.slice(start, end));
}

export function secretsInEnvFiles(folder: string): string[] {
  return variablesInEnvFiles(folder).flatMap(secretsInVariables);
}

/**
 * The variables of each of the files that an agent may load for itself: those in `folder` and, as dotenv for
 * Python looks there too, in the folders above it within the repository. No variable is set.
 */
export function variablesInEnvFiles(folder: string): Environment[] {
  const names = unlessUnreadable(() => readdirSync(folder)).filter((name) => ENV_FILE.test(name));
  const own = names.flatMap((name) => readEnvFile(join(folder, name)));
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return isTop ? own : [...own, ...variablesInEnvFiles(dirname(folder))];
}

function readEnvFile(path: string): Environment[] {
  return unlessUnreadable(() => {
    // A `.env` may be a Python environment, or a password manager's pipe.
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MIB) return [];
    return [parseEnv(readFileSync(path, 'utf8').trimStart())];
  });
}

/** What we cannot read, the agent cannot load. */
export function unlessUnreadable<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}
