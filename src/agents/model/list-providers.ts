import type { Environment } from '../../types/environment.ts';
import { readVariable } from '../variables.ts';
import {
  DEFAULT_PROVIDERS,
  type Preset,
  PRESETS,
  PROVIDER_NAMES,
  type Provider,
} from './presets.ts';

type ProviderListing = Preset & { agent: string; provider: string; keySet: boolean };

export function listProviders(env: Environment): ProviderListing[] {
  const describe = (agent: string, provider: Provider): ProviderListing => {
    const { baseURL, keyVariable, defaultModel } = PRESETS[provider];
    const keySet = keyVariable !== null && readVariable(env, keyVariable) !== undefined;
    return { agent, provider, baseURL, keyVariable, keySet, defaultModel };
  };
  return [
    ...PROVIDER_NAMES.map((provider) => describe('openai', provider)),
    describe('claude', DEFAULT_PROVIDERS.claude),
    describe('gemini', DEFAULT_PROVIDERS.gemini),
  ];
}
