import type { Environment } from '../../types/environment.ts';
import { readVariable } from '../variables.ts';

export interface Preset {
  /** Null where every account has its own. */
  baseURL: string | null;
  /** The SDK's own variable for the address. It belongs to this preset alone, as its key does. */
  baseURLVariable?: string;
  keyVariable: string | null;
  defaultModel: string | null;
  /** Takes `max_completion_tokens`, and refuses or has deprecated `max_tokens`. */
  limitsCompletionTokens?: true;
}

const presets = {
  openai: {
    baseURL: 'https://api.openai.com/v1',
    baseURLVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
    defaultModel: 'gpt-6-luna',
    limitsCompletionTokens: true,
  },
  deepseek: {
    baseURL: 'https://api.deepseek.com',
    keyVariable: 'DEEPSEEK_API_KEY',
    defaultModel: 'deepseek-flash',
  },
  moonshot: {
    baseURL: 'https://api.moonshot.cn/v1',
    keyVariable: 'MOONSHOT_API_KEY',
    defaultModel: 'kimi-k3',
    limitsCompletionTokens: true,
  },
  qwen: {
    baseURL: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    keyVariable: 'DASHSCOPE_API_KEY',
    defaultModel: 'qwen-plus',
  },
  zhipu: {
    baseURL: 'https://open.bigmodel.cn/api/paas/v4',
    keyVariable: 'ZHIPU_API_KEY',
    defaultModel: 'glm-5.3',
  },
  minimax: {
    baseURL: 'https://api.minimaxi.com/v1',
    keyVariable: 'MINIMAX_API_KEY',
    defaultModel: 'MiniMax-M3',
    limitsCompletionTokens: true,
  },
  yi: {
    baseURL: 'https://api.lingyiwanwu.com/v1',
    keyVariable: 'YI_API_KEY',
    defaultModel: 'yi-lightning',
  },
  baichuan: {
    baseURL: 'https://api.baichuan-ai.com/v1',
    keyVariable: 'BAICHUAN_API_KEY',
    defaultModel: 'Baichuan4-Turbo',
  },
  siliconflow: {
    baseURL: 'https://api.siliconflow.cn/v1',
    keyVariable: 'SILICONFLOW_API_KEY',
    defaultModel: 'deepseek-ai/DeepSeek-V4.1-Flash',
  },
  azure: {
    baseURL: null,
    baseURLVariable: 'AZURE_OPENAI_ENDPOINT',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    defaultModel: null,
    limitsCompletionTokens: true,
  },
  openrouter: {
    baseURL: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    defaultModel: 'openai/gpt-6-luna',
  },
  groq: {
    baseURL: 'https://api.groq.com/openai/v1',
    keyVariable: 'GROQ_API_KEY',
    defaultModel: 'openai/gpt-oss-120b',
    limitsCompletionTokens: true,
  },
  bedrock: { baseURL: null, keyVariable: 'AWS_BEARER_TOKEN_BEDROCK', defaultModel: null },
  ollama: { baseURL: 'http://localhost:11434/v1', keyVariable: null, defaultModel: null },
  anthropic: {
    baseURL: 'https://api.anthropic.com',
    baseURLVariable: 'ANTHROPIC_BASE_URL',
    keyVariable: 'ANTHROPIC_API_KEY',
    defaultModel: 'claude-sonnet-5-6',
  },
  google: {
    baseURL: 'https://generativelanguage.googleapis.com',
    baseURLVariable: 'GOOGLE_GEMINI_BASE_URL',
    keyVariable: 'GEMINI_API_KEY',
    defaultModel: 'gemini-3.8-flash',
  },
} satisfies Record<string, Preset>;

export type Provider = keyof typeof presets;
export type ModelAgentName = 'openai' | 'claude' | 'gemini';

export const PRESETS: Record<Provider, Preset> = presets;

export const DEFAULT_PROVIDERS: Record<ModelAgentName, Provider> = {
  openai: 'openai',
  claude: 'anthropic',
  gemini: 'google',
};

/** What `provider` may be, for the `openai` agent. */
export const PROVIDER_NAMES = (Object.keys(presets) as Provider[]).filter(
  (name) => name !== 'anthropic' && name !== 'google',
);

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
    describe('claude', 'bedrock'),
    describe('gemini', DEFAULT_PROVIDERS.gemini),
  ];
}
