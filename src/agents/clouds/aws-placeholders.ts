import { readAwsFiles } from '../../gateway/clouds/aws-files.ts';
import { awsRegionIn } from '../../gateway/clouds/hosts.ts';
import { DUMMY_KEY } from '../../redaction/redactor.ts';
import type { Environment } from '../../types/environment.ts';
import type { OwnCode } from '../process/own-code.ts';
import { readVariable } from '../variables.ts';
import { isMachineOf } from './machine.ts';

export const BEDROCK_KEY = 'AWS_BEARER_TOKEN_BEDROCK';

const SOURCES = [
  'AWS_ACCESS_KEY_ID',
  'AWS_PROFILE',
  'AWS_DEFAULT_PROFILE',
  'AWS_WEB_IDENTITY_TOKEN_FILE',
  'AWS_CONTAINER_CREDENTIALS_RELATIVE_URI',
  'AWS_CONTAINER_CREDENTIALS_FULL_URI',
];
const ANY_REGION = 'us-east-1';

/** Anthropic's SDK for Python throws when it has arguments too, and Bedrock's other APIs would send it. */
const REFUSES_KEY =
  /AnthropicBedrock(?:Mantle)?\(\s*[^{\s)]|client\(\s*(?:service_name=)?['"]bedrock['"]|client-bedrock['"]/;

/** Whether an SDK has anywhere to get credentials from. No server is asked. */
export function hasAwsCredentials(env: Environment): boolean {
  const noMetadata = env.AWS_EC2_METADATA_DISABLED?.toLowerCase();
  const hasRole = noMetadata ? noMetadata === 'false' : isMachineOf('amazon');
  return hasRole || SOURCES.some((name) => readVariable(env, name)) || readAwsFiles(env).length > 0;
}

/** Real credentials are never replaced, since the agent's tools may need them for other services. */
export function awsPlaceholders(
  env: Environment,
  keyless: boolean,
  code?: OwnCode,
): Record<string, string> {
  // The SDKs prefer this key to any other credential, and use it for Bedrock alone.
  const bedrockKey = { [BEDROCK_KEY]: DUMMY_KEY };
  if (hasAwsCredentials(env)) return keyless && !code?.find(REFUSES_KEY) ? bedrockKey : {};
  const canGoLive = !keyless && readVariable(env, BEDROCK_KEY) !== undefined;
  return {
    AWS_ACCESS_KEY_ID: DUMMY_KEY,
    AWS_SECRET_ACCESS_KEY: DUMMY_KEY,
    AWS_EC2_METADATA_DISABLED: 'true',
    // The SDKs take an empty key, as a fork gets it, for a key.
    ...(env[BEDROCK_KEY] === '' && bedrockKey),
    ...(!canGoLive &&
      !awsRegionIn(env) && { AWS_REGION: ANY_REGION, AWS_DEFAULT_REGION: ANY_REGION }),
  };
}
