import { DEFAULT_PROVIDERS, PRESETS, type Preset } from '../../agents/model/presets.ts';
import { USUAL_KEYS } from '../../agents/provider-keys.ts';
import { pythonFunction } from '../../agents/worker/python.ts';
import { isObject } from '../../base/json.ts';
import { carriesKey, isSecretName } from '../../base/secret-names.ts';
import { filesOfCheck } from '../../checks/assertions/custom.ts';
import { listAssertions } from '../../checks/registry.ts';
import type { Suite } from '../../types/contract.ts';
import type { JsonObject } from '../../types/json.ts';

export type Language = 'node' | 'python' | 'go';

/** What a runner must have, to run a spec. */
export interface Needs {
  secrets: string[];
  /** Those that the user's own code may be written in; none if the spec runs no such code. */
  languages: Language[];
}

/** The mock is there to be replaced, and the manual replaces it with `openai`. */
export const STARTER_NEEDS: Needs = { secrets: ['OPENAI_API_KEY'], languages: [] };

export function needsOf({ agent, contracts, judge, simulatedUser, setup }: Suite): Needs {
  const configs = new Set(contracts.map(({ agentConfig }) => agentConfig));
  const all = [
    ...[...configs].map((config) => agentNeeds(agent, config)),
    ...[judge, simulatedUser].flatMap((it) => (it ? agentNeeds(it.agent, it.agentConfig) : [])),
  ];
  const checks = contracts
    .flatMap((contract) => listAssertions(contract))
    .flatMap(({ rule }) => (rule.kind === 'custom' ? filesOfCheck(rule) : []));
  if (checks.some(pythonFunction)) all.push({ secrets: [], languages: ['python'] });
  return {
    secrets: [...new Set(all.flatMap(({ secrets }) => secrets))],
    languages: [...all.flatMap(({ languages }) => languages), ...(setup ? ['node' as const] : [])],
  };
}

function agentNeeds(agent: string, config: JsonObject): Needs {
  if (agent === 'mock') return STARTER_NEEDS;
  const named = variablesIn([config.apiKey, config.baseURL, config.url, config.headers]);
  const preset = presetOf(agent, config);
  if (preset) {
    const key = config.apiKey ? null : (config.apiKeyEnv ?? preset.keyVariable);
    const address = (config.baseURL ?? preset.baseURL) ? null : preset.baseURLVariable;
    const secrets = [key, address, ...named].filter((name) => typeof name === 'string');
    return { secrets, languages: config.toolHandlers ? ['node'] : [] };
  }
  if (agent === 'http' && !config.start) return { secrets: named, languages: [] };

  // Which provider the user's own code calls is unknown, and a secret that is not set does no harm.
  const keys = [config.keyEnv ?? USUAL_KEYS].flat().map(String);
  // Others, such as PATH, are the runner's own.
  const credentials = variablesIn(config.env).filter((it) => carriesKey(it) || isSecretName(it));
  return { secrets: [...keys, ...named, ...credentials], languages: languagesOf(agent) };
}

function presetOf(agent: string, { provider }: JsonObject): Preset | undefined {
  const fallback = Object.entries(DEFAULT_PROVIDERS).find(([name]) => name === agent)?.[1];
  return fallback && Object.entries(PRESETS).find(([name]) => name === (provider ?? fallback))?.[1];
}

function languagesOf(agent: string): Language[] {
  if (agent === 'command' || agent === 'http') return ['node', 'python', 'go'];
  return pythonFunction(agent) ? ['python'] : ['node'];
}

function variablesIn(value: unknown): string[] {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(variablesIn);
  return typeof value === 'string' ? (value.match(/(?<=\$\{)\w+(?=\})/g) ?? []) : [];
}
