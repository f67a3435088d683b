import { generateKeyPairSync } from 'node:crypto';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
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
/** Those of LiteLLM and the AI SDK, which take no base URL for Vertex AI from a variable. */
const UNROUTED_SDK = /^(?:VERTEX(?:AI)?|GOOGLE_VERTEX)_(?:PROJECT|LOCATION)$/;

let accountFile: string | undefined;

/**
 * The same credentials serve all of Google Cloud. So a replay replaces real ones only when the spec
 * calls them a key, or when an SDK that goes round the gateway would use them.
 */
export function googlePlaceholders(
  env: Environment,
  ownKeys: string[],
  keyless: boolean,
): Record<string, string> {
  const isModelKey = (): boolean =>
    ownKeys.includes(CREDENTIALS) || Object.keys(env).some((name) => UNROUTED_SDK.test(name));
  if (hasCredentials(env) && !(keyless && isModelKey())) return {};
  const withheld = PROJECTS.filter((name) => env[name] === '');
  return {
    [CREDENTIALS]: (accountFile ??= writeAccount()),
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
function writeAccount(): string {
  const folder = mkdtempSync(join(tmpdir(), 'agentspec-google-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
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
  const file = join(folder, 'account.json');
  writeFileSync(file, JSON.stringify(account));
  return file;
}
