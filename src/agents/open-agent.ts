import type * as z from 'zod';
import { lookUp } from '../base/collections.ts';
import { InputError } from '../base/errors.ts';
import type { JsonObject } from '../types/json.ts';
import type { Agent, AgentSetting, PreparedAgent } from './agent.ts';
import { builtInAdapter } from './built-in.ts';
import { describeIssues } from './config-schemas.ts';
import { openModuleAgent, openRegisteredAgent } from './in-process/module-agent.ts';
import { noSuchAgent, registeredAdapters } from './registry.ts';

const MODULE_PATH = /[/\\]|\.[cm]?[jt]sx?$/;

/** `name` is a built-in adapter, a registered one, or the path of a module. */
export async function openAgent(name: string, setting: AgentSetting): Promise<Agent> {
  const agent = await chooseAgent(name, setting);
  // Most contracts share one object, which saves making the key again.
  const byObject = new WeakMap<JsonObject, Promise<PreparedAgent>>();
  const byContent = new Map<string, Promise<PreparedAgent>>();
  return {
    prepare: (config) =>
      lookUp(byObject, config, () =>
        lookUp(byContent, JSON.stringify(config), () => agent.prepare(config)),
      ),
    close: () => agent.close(),
  };
}

async function chooseAgent(name: string, setting: AgentSetting): Promise<Agent> {
  const builtIn = builtInAdapter(name);
  if (builtIn) {
    const agent = await builtIn.open(setting);
    return {
      ...agent,
      prepare: async (given) => agent.prepare(parseConfig(name, builtIn.schema, given), given),
    };
  }
  const create = registeredAdapters().get(name);
  if (create) return openRegisteredAgent(name, create, setting);
  if (MODULE_PATH.test(name)) return openModuleAgent(name, setting);
  throw new InputError(noSuchAgent(name));
}

function parseConfig(agent: string, schema: z.ZodType, config: JsonObject): unknown {
  // Compiling a parser costs more than it saves on one use.
  const parsed = schema.safeParse(config, { jitless: true });
  if (parsed.success) return parsed.data;
  const issues = describeIssues(parsed.error, ['agentConfig']);
  throw new InputError(issues.map((issue) => ({ message: `${issue} (for the ${agent} agent)` })));
}
