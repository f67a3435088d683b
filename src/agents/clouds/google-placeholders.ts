import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { InfrastructureError } from '../../base/errors.ts';
import { DUMMY_KEY } from '../../redaction/redactor.ts';
import type { Environment } from '../../types/environment.ts';
import { readVariable } from '../variables.ts';
import { isMachineOf } from './machine.ts';

const CREDENTIALS = 'GOOGLE_APPLICATION_CREDENTIALS';
const PROJECTS = [
  'GOOGLE_CLOUD_PROJECT',
  'ANTHROPIC_VERTEX_PROJECT_ID',
  'GOOGLE_VERTEX_PROJECT',
  'VERTEXAI_PROJECT',
];
const ANY_PROJECT = 'agentspec-placeholder';

/** The same credentials serve all of Google Cloud, so real ones stay unless the spec calls them a key. */
export function googlePlaceholders(
  env: Environment,
  ownKeys: string[],
  keyless: boolean,
): Record<string, string> {
  if (hasCredentials(env) && !(keyless && ownKeys.includes(CREDENTIALS))) return {};
  // A client of an emulator needs none, and would refuse these.
  if (Object.keys(env).some((name) => name.endsWith('_EMULATOR_HOST'))) return {};
  const withheld = PROJECTS.filter((name) => env[name] === '');
  return {
    [CREDENTIALS]: accountFile(),
    ...Object.fromEntries(withheld.map((name) => [name, ANY_PROJECT])),
  };
}

function hasCredentials(env: Environment): boolean {
  const settings = env.APPDATA ?? join(env.HOME ?? homedir(), '.config');
  const gcloud = env.CLOUDSDK_CONFIG || join(settings, 'gcloud');
  const detection = env.METADATA_SERVER_DETECTION;
  return (
    [CREDENTIALS, 'GCE_METADATA_HOST', 'K_SERVICE'].some((name) => readVariable(env, name)) ||
    existsSync(join(gcloud, 'application_default_credentials.json')) ||
    (detection ? detection !== 'none' : isMachineOf('google'))
  );
}

/**
 * A service account that does not exist. In a universe other than Google's, the libraries sign a
 * token themselves and ask no server for one. The token names its key, which is the dummy key.
 */
function accountFile(): string {
  // One file serves all of a user's runs, so that none has to make a key or to clean up.
  const user = process.getuid?.() ?? 0;
  const folder = join(tmpdir(), `agentspec-google-${user}`);
  const file = join(folder, 'account.json');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Such a file can name a program for the SDK to run.
  if (lstatSync(folder).uid !== user) {
    throw new InfrastructureError(`${folder} is another user's. Remove it, or set TMPDIR.`);
  }
  if (existsSync(file)) return file;
  // The key guards nothing, and a longer one takes long to make.
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const account = {
    type: 'service_account',
    project_id: ANY_PROJECT,
    private_key_id: DUMMY_KEY,
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    client_email: 'placeholder@unset.invalid',
    token_uri: 'https://unset.invalid/token',
    universe_domain: 'unset.invalid',
  };
  const draft = join(folder, randomUUID());
  writeFileSync(draft, JSON.stringify(account));
  renameSync(draft, file);
  return file;
}
