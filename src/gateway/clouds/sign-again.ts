// AWS's signature covers the host, the path and the body, so a call that the agent addressed to the
// gateway is signed again on its way out, as the same caller.
import { lookUp } from '../../base/collections.ts';
import { InfrastructureError, messageOf } from '../../base/errors.ts';
import type { Environment } from '../../types/environment.ts';
import type { HeldRequest } from '../http/read-request.ts';
import { profileWithKey } from './aws-files.ts';
import { readSignature, type Signature } from './signature.ts';

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

interface AwsCaller {
  /** Where its credentials are found. */
  env: Environment;
  /** For a built-in agent, which leaves all signing to the gateway. */
  scope?: Pick<Signature, 'region' | 'service'>;
}

/** By a request's `caller`. One that is not listed is this process. */
export const awsCallers = new WeakMap<object, AwsCaller>();

const CREDENTIAL_HEADERS =
  /^(?:authorization|x-api-key|x-amz-(?:date|security-token|content-sha256))$/;
const WAY_OUT =
  'Give the credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or name their profile in AWS_PROFILE.';

/** Each keeps its credentials until they are about to expire. */
const providers = new Map<string, () => Promise<Credentials>>();

/** The request with a signature that AWS will accept; the same one if it needs none. */
export async function signAgain(
  request: HeldRequest,
  addSecret: (value: string) => void,
): Promise<HeldRequest> {
  const signature = readSignature(request.headers.get('authorization'));
  const { env = process.env, scope = signature } = awsCallers.get(request.caller) ?? {};
  if (!scope || (signature && stillHolds(signature, request))) return request;

  const found =
    keysIn(env, signature?.keyId) ?? (await askProviders(env, scope.region, signature?.keyId));
  const { accessKeyId, secretAccessKey, sessionToken, expiration } = found;
  for (const value of [accessKeyId, secretAccessKey, sessionToken]) if (value) addSecret(value);
  // A role gives new keys to each who asks, so those cannot be compared.
  const bothTemporary = expiration && request.headers.has('x-amz-security-token');
  if (signature && signature.keyId !== accessKeyId && !bothTemporary) {
    throw new InfrastructureError(
      `the agent signed a call to ${request.url.host} with other AWS credentials than agent-spec finds, so it was not sent. ${WAY_OUT}`,
    );
  }

  const { AwsV4Signer } = await import('aws4fetch');
  const kept = [...request.headers].filter(([name]) => !CREDENTIAL_HEADERS.test(name));
  const { headers } = await new AwsV4Signer({
    accessKeyId,
    secretAccessKey,
    sessionToken,
    region: scope.region,
    service: scope.service,
    method: request.method,
    url: request.url.href,
    // `fetch` may change the others.
    headers: kept.filter(([name]) => name.startsWith('x-amz')),
    body: request.body,
  }).sign();
  return { ...request, headers: new Headers(Object.fromEntries([...kept, ...headers])) };
}

/** A call is sent on over HTTP/1.1, which has no `:authority`. */
function stillHolds({ signedHeaders }: Signature, request: HeldRequest): boolean {
  const { url, headers, body, bodyAsSent } = request;
  const isSameHost = (headers.get('host') ?? url.host) === url.host;
  return isSameHost && body === bodyAsSent && !signedHeaders.includes(':authority');
}

function keysIn(env: Environment, wantedId: string | undefined): Credentials | null {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId || !secretAccessKey || (wantedId ?? accessKeyId) !== accessKeyId) return null;
  return { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined };
}

/** Profiles, single sign-on and roles, as AWS's SDKs find them. */
async function askProviders(
  env: Environment,
  region: string,
  keyId?: string,
): Promise<Credentials> {
  const holder = keyId && profileWithKey(env, keyId);
  const options = {
    profile: holder || env.AWS_PROFILE || env.AWS_DEFAULT_PROFILE || undefined,
    filepath: env.AWS_SHARED_CREDENTIALS_FILE || undefined,
    configFilepath: env.AWS_CONFIG_FILE || undefined,
    clientConfig: { region },
  };
  const { defaultProvider } = await import('@aws-sdk/credential-provider-node');
  try {
    return await lookUp(providers, JSON.stringify(options), () => defaultProvider(options))();
  } catch (cause) {
    throw new InfrastructureError(
      `no AWS credentials were found to sign a call to Bedrock (${messageOf(cause)}). ${WAY_OUT}`,
    );
  }
}
