import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { unlessUnreadable } from '../../redaction/variable-secrets.ts';
import type { Environment } from '../../types/environment.ts';

/** The text of each of AWS's two files of profiles that there is. */
export function readAwsFiles(env: Environment): string[] {
  const folder = join(env.HOME ?? homedir(), '.aws');
  return [
    env.AWS_SHARED_CREDENTIALS_FILE || join(folder, 'credentials'),
    env.AWS_CONFIG_FILE || join(folder, 'config'),
  ].flatMap((file) => unlessUnreadable(() => [readFileSync(file, 'utf8')]));
}

export function keysInAwsFiles(env: Environment): string[] {
  const value = /(?<=^[ \t]*aws_\w*(?:key|key_id|token)[ \t]*=[ \t]*)\S+/gim;
  return readAwsFiles(env).flatMap((text) => text.match(value) ?? []);
}

/** The profile that holds this access key, which an agent may have picked in its code. */
export function profileWithKey(env: Environment, keyId: string): string | undefined {
  const section = readAwsFiles(env)
    .flatMap((text) => text.split(/^\s*\[/m))
    .find((text) => /^\s*aws_access_key_id\s*=\s*(\S+)/im.exec(text)?.[1] === keyId);
  return section && /^(?:profile )?(.*?)\]/.exec(section)?.[1]?.trim();
}

/** A base-URL variable wins over a profile's endpoint, and is refused beside FIPS or dual stack. */
export function hasOwnAwsEndpoint(env: Environment): boolean {
  const setting = /^[ \t]*(?:endpoint_url|use_(?:fips|dualstack)_endpoint *= *true)/im;
  return (
    [env.AWS_USE_FIPS_ENDPOINT, env.AWS_USE_DUALSTACK_ENDPOINT].some((v) => /true/i.test(`${v}`)) ||
    readAwsFiles(env).some((text) => setting.test(text))
  );
}
