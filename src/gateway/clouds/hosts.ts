// A cloud has a host for each region, and an SDK that is given a base URL no longer picks one.
import { InfrastructureError } from '../../base/errors.ts';
import type { Environment } from '../../types/environment.ts';
import { readSignature } from './signature.ts';

/** Ends a host whose region is yet to be found. The name can never resolve. */
const ANY_REGION = '.region.invalid';

export const BEDROCK = `https://bedrock-runtime${ANY_REGION}`;
export const BEDROCK_MANTLE = `https://bedrock-mantle${ANY_REGION}`;
export const VERTEX = 'https://aiplatform.googleapis.com';

export function awsRegionIn(env: Environment): string | undefined {
  const regions = [env.AWS_REGION, env.AWS_DEFAULT_REGION, env.AWS_REGION_NAME];
  return regions
    .map((region) => region?.trim())
    .find((region) => region && /^[\w-]+$/.test(region));
}

/** The URL at the host that the SDK would have called. Any address but those above stays as it is. */
export function inRegion(url: URL, authorization: string | undefined, env: Environment): URL {
  const host = url.origin === VERTEX ? vertexHost(url) : awsHost(url, authorization, env);
  return host ? Object.assign(new URL(url), { host }) : url;
}

/** A replay needs no region, so this is asked only of a live call. */
export function checkRegion({ host }: URL): void {
  if (!host.endsWith(ANY_REGION)) return;
  throw new InfrastructureError(
    'a call to Bedrock with an API key does not say which region it is for. Set AWS_REGION.',
  );
}

function awsHost(url: URL, authorization: string | undefined, env: Environment): string | null {
  if (!url.host.endsWith(ANY_REGION)) return null;
  const region = readSignature(authorization)?.region ?? awsRegionIn(env);
  if (!region) return null;
  if (url.origin === BEDROCK_MANTLE) return `bedrock-mantle.${region}.api.aws`;
  return `bedrock-runtime.${region}.amazonaws.com`;
}

function vertexHost({ pathname }: URL): string | null {
  const location = /\/projects\/[^/]+\/locations\/([a-z\d-]+)\//.exec(pathname)?.[1];
  if (!location || location === 'global') return null;
  return ['us', 'eu'].includes(location)
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}
