import type * as z from 'zod';
import type { AgentSetting, BuiltIn } from './agent.ts';
import * as schemas from './config-schemas.ts';
import { openMockAgent } from './mock/mock-agent.ts';
import { openModelAgent } from './model/model-agent.ts';
import { pythonFunction } from './worker/python.ts';

interface Adapter<Config> {
  description: string;
  /** Of its `agentConfig`. */
  schema: z.ZodType<Config>;
  open(setting: AgentSetting): BuiltIn<NoInfer<Config>> | Promise<BuiltIn<NoInfer<Config>>>;
}

/** By their names in a spec. */
export const BUILT_IN_ADAPTERS = new Map<string, Adapter<unknown>>();

/** The adapter that a spec's `agent` names, unless that is a module or a registered name. */
export function builtInAdapter(agent: string): Adapter<unknown> | undefined {
  const target = pythonFunction(agent);
  if (!target) return BUILT_IN_ADAPTERS.get(agent);
  return {
    description: 'a Python function',
    schema: schemas.pythonConfig,
    open: async (setting) =>
      (await import('./worker/python-agent.ts')).openPythonAgent(target, setting),
  };
}

function add<Config>(name: string, adapter: Adapter<Config>): void {
  BUILT_IN_ADAPTERS.set(name, adapter);
}

add('mock', {
  description: 'plays a script, or echoes the input; needs no key',
  schema: schemas.mockConfig,
  open: openMockAgent,
});
add('openai', {
  description: 'a tool loop on OpenAI, or on a compatible provider',
  schema: schemas.openaiConfig,
  open: (setting) => openModelAgent('openai', setting),
});
add('claude', {
  description: "a tool loop on Anthropic's Claude",
  schema: schemas.claudeConfig,
  open: (setting) => openModelAgent('claude', setting),
});
add('gemini', {
  description: "a tool loop on Google's Gemini",
  schema: schemas.modelConfig,
  open: (setting) => openModelAgent('gemini', setting),
});
add('command', {
  description: 'your own program, in any language',
  schema: schemas.commandConfig,
  open: async (setting) => (await import('./process/command-agent.ts')).openCommandAgent(setting),
});
add('http', {
  description: 'your own service, already running or started for the run',
  schema: schemas.httpConfig,
  open: async (setting) => (await import('./http/http-agent.ts')).openHttpAgent(setting),
});
