import { InputError } from '../../base/errors.ts';
import { awsRegionIn } from '../../gateway/clouds/hosts.ts';
import { DUMMY_KEY } from '../../redaction/redactor.ts';
import type { AgentSetting } from '../agent.ts';
import type { ModelConfig } from '../config-schemas.ts';
import {
  checkUrl,
  expand,
  expandAll,
  type Expanded,
  readVariable,
  UNKNOWN_ADDRESS,
} from '../variables.ts';
import { bedrockAddress, signsForBedrock } from './bedrock.ts';
import { type ModelAgentName, PRESETS, type Provider } from './presets.ts';

export interface Endpoint {
  provider: Provider;
  baseURL: string;
  apiKey: string;
  headers: Record<string, string>;
  /** The variables without which no live call can be made. */
  missing: string[];
  /** Set when calls are signed with AWS credentials, in place of the key. */
  awsRegion?: string;
}

/** The SDKs insist on a key, and a server that needs none takes any. */
const NO_KEY_NEEDED = 'none';

/** A variable that is missing anywhere means no key, so that a fork can still replay. */
export function resolveEndpoint(
  provider: Provider,
  config: ModelConfig,
  setting: AgentSetting,
  agent: ModelAgentName = 'openai',
): Endpoint {
  const isBedrock = provider === 'bedrock';
  const signs = isBedrock && signsForBedrock(config, setting.env);
  const awsRegion = signs ? awsRegionIn(setting.env) : undefined;
  const key = signs
    ? { value: NO_KEY_NEEDED, missing: awsRegion ? [] : ['AWS_REGION'] }
    : resolveKey(provider, config, setting);
  const address =
    isBedrock && config.baseURL === undefined
      ? bedrockAddress(agent, setting.env)
      : resolveAddress(provider, config, setting);
  const headers = expandAll(config.headers, setting);
  const missing = [...new Set([...key.missing, ...address.missing, ...headers.missing])];
  const canGoLive = missing.length === 0 && !setting.keyless;
  if (config.baseURL === undefined && address.missing.length > 0 && key.missing.length === 0) {
    throw new InputError(
      `${provider} needs an endpoint: set agentConfig.baseURL or ${address.missing.join()}.`,
    );
  }
  return {
    provider,
    baseURL: address.missing.length > 0 ? UNKNOWN_ADDRESS : address.value,
    apiKey: canGoLive ? key.value : DUMMY_KEY,
    // A header may replace the SDK's own, and would then hide the dummy key.
    headers: missing.length > 0 ? {} : headers.value,
    missing,
    awsRegion,
  };
}

function resolveKey(
  provider: Provider,
  { apiKey, apiKeyEnv, headers = {} }: ModelConfig,
  setting: AgentSetting,
): Expanded<string> {
  if (apiKeyEnv !== undefined && !/^[A-Za-z_]\w*$/.test(apiKeyEnv)) {
    throw new InputError(
      'agentConfig.apiKeyEnv must be the name of a variable, such as MY_KEY. For a key or ${VAR}, use apiKey.',
    );
  }
  if (apiKey) {
    const key = expand('apiKey', apiKey, setting);
    if (key.missing.length === 0 && key.value !== NO_KEY_NEEDED) setting.addSecret(key.value);
    return key;
  }
  const hasOwnHeader = Object.keys(headers).some((name) => /^authorization$/i.test(name));
  const variable = apiKeyEnv ?? PRESETS[provider].keyVariable;
  const key = variable === null ? undefined : expand('apiKey', `\${${variable}}`, setting);
  return !key || (hasOwnHeader && key.missing.length > 0)
    ? { value: NO_KEY_NEEDED, missing: [] }
    : key;
}

function resolveAddress(
  provider: Provider,
  config: ModelConfig,
  setting: AgentSetting,
): Expanded<string> {
  if (config.baseURL !== undefined) {
    const address = expand('baseURL', config.baseURL, setting);
    if (address.missing.length === 0) checkUrl('agentConfig.baseURL', address.value);
    return address;
  }
  const { baseURL, baseURLVariable: variable = '' } = PRESETS[provider];
  const value = readVariable(setting.env, variable) ?? baseURL;
  return value === null
    ? { value: '', missing: [variable] }
    : { value: checkUrl(variable, value), missing: [] };
}
