// Bedrock serves OpenAI's and Anthropic's APIs beside its own:
// https://docs.aws.amazon.com/bedrock/latest/userguide/inference-responses-api.html
// https://docs.aws.amazon.com/bedrock/latest/userguide/inference-messages-api.html
import { awsRegionIn } from '../../gateway/clouds/hosts.ts';
import { awsCallers } from '../../gateway/clouds/sign-again.ts';
import type { Environment, Fetch } from '../../types/environment.ts';
import { BEDROCK_KEY, hasAwsCredentials } from '../clouds/aws-placeholders.ts';
import type { ModelConfig } from '../config-schemas.ts';
import { checkUrl, type Expanded, readVariable } from '../variables.ts';
import type { ModelAgentName } from './presets.ts';

const ENDPOINT = 'AWS_ENDPOINT_URL_BEDROCK_RUNTIME';

export function bedrockAddress(agent: ModelAgentName, env: Environment): Expanded<string> {
  const region = awsRegionIn(env);
  const base =
    readVariable(env, ENDPOINT) ?? (region && `https://bedrock-runtime.${region}.amazonaws.com`);
  if (!base) return { value: '', missing: ['AWS_REGION'] };
  const path = agent === 'claude' ? '/anthropic' : '/openai/v1';
  return { value: checkUrl(ENDPOINT, base).replace(/\/*$/, path), missing: [] };
}

/** Whether there are AWS credentials, and no API key. */
export function signsForBedrock(config: ModelConfig, env: Environment): boolean {
  const key = config.apiKey ?? config.apiKeyEnv ?? readVariable(env, BEDROCK_KEY);
  return key === undefined && hasAwsCredentials(env);
}

/** Has the gateway sign the calls that go live. */
export function signedFetch(fetch: Fetch, region: string, env: Environment): Fetch {
  return (input, init) => {
    const request = new Request(input, init);
    const service = request.url.includes('//bedrock-mantle.') ? 'bedrock-mantle' : 'bedrock';
    awsCallers.set(request, { env, scope: { region, service } });
    return fetch(request);
  };
}
