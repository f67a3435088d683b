import { resolve } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { MIB, readText } from '../../base/files.ts';
import type { JsonObject } from '../../types/json.ts';
import type { AgentSetting, BuiltIn, PreparedAgent } from '../agent.ts';
import type { ModelConfig } from '../config-schemas.ts';
import { createHost } from '../in-process/host.ts';
import { runTurns } from '../run-turns.ts';
import { signedFetch } from './bedrock.ts';
import type { ChatSettings, Driver } from './driver.ts';
import { resolveEndpoint } from './endpoint.ts';
import { exactFetch } from './exact-fetch.ts';
import { DEFAULT_PROVIDERS, type ModelAgentName, PRESETS, type Provider } from './presets.ts';
import { runToolLoop } from './tool-loop.ts';
import { loadToolbox } from './toolbox.ts';

const DEFAULT_MAX_STEPS = 10;
const MAX_PROMPT_BYTES = 16 * MIB;

const DRIVERS: Record<ModelAgentName | 'responses', () => Promise<{ openChat: Driver }>> = {
  openai: () => import('./openai-driver.ts'),
  responses: () => import('./responses-driver.ts'),
  claude: () => import('./claude-driver.ts'),
  gemini: () => import('./gemini-driver.ts'),
};

export function openModelAgent(name: ModelAgentName, setting: AgentSetting): BuiltIn<ModelConfig> {
  const host = createHost(setting);
  return { prepare, close: async () => host.close() };

  async function prepare(config: ModelConfig, given: JsonObject): Promise<PreparedAgent> {
    const provider = config.provider ?? DEFAULT_PROVIDERS[name];
    const { tools: providerTools = [], ...params } = config.params ?? {};
    const settings: ChatSettings = {
      endpoint: resolveEndpoint(provider, config, setting, name),
      model: config.model ?? defaultModel(provider, setting),
      system: systemPrompt(config, setting),
      tools: config.tools?.map((tool) => tool.function) ?? [],
      temperature: config.temperature,
      maxTokens: config.maxTokens,
      providerTools: [providerTools].flat(),
      params,
    };
    const toolbox = await loadToolbox(config, host, setting);
    const { openChat } = await DRIVERS[config.api === 'responses' ? 'responses' : name]();

    return {
      exclusive: false,
      missingKeys: settings.endpoint.missing,
      run(trial) {
        const { awsRegion } = settings.endpoint;
        const plain = trial.gateway.fetchFor(provider);
        const fetch = awsRegion ? signedFetch(plain, awsRegion, setting.env) : plain;
        const chat = openChat(settings, name === 'openai' ? fetch : exactFetch(fetch));
        for (const { role, content } of trial.messages ?? []) {
          if (role === 'user') chat.addInput(content);
          else chat.addAnswer(content);
        }
        return runTurns(trial, {
          say: (input, history) =>
            runToolLoop(input, {
              chat,
              maxSteps: config.maxSteps ?? DEFAULT_MAX_STEPS,
              signal: trial.gateway.signal,
              runTool: (call) => toolbox(call, (work) => host.run(trial, given, history, work)),
              warn: setting.warn,
            }),
        });
      },
    };
  }
}

function defaultModel(provider: Provider, { warn }: AgentSetting): string {
  const model = PRESETS[provider].defaultModel;
  if (model === null) {
    const what = provider === 'azure' ? "the deployment's name" : 'a model that it serves';
    throw new InputError(`${provider} has no default model: set agentConfig.model to ${what}.`);
  }
  warn(`No model is set, so ${model} is used. Set agentConfig.model: a default may change.`);
  return model;
}

function systemPrompt(
  { system, systemFile }: ModelConfig,
  { dir, warn }: AgentSetting,
): string | undefined {
  if (systemFile === undefined) return system || undefined;
  if (system) throw new InputError('agentConfig has both system and systemFile; keep one.');
  const text = readText(resolve(dir, systemFile), MAX_PROMPT_BYTES);
  if (text === null) {
    throw new InputError({
      file: systemFile,
      message: 'no such systemFile. Paths are relative to the spec file.',
    });
  }
  if (text.trim() === '') warn(`${systemFile} is empty, so the model gets no instructions.`);
  // A checkout on Windows must replay what was recorded on Linux.
  return text.replaceAll('\r\n', '\n') || undefined;
}
