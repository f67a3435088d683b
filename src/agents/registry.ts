import { nearestName } from '../base/nearest-name.ts';
import type { AgentAdapter } from '../types/trace.ts';
import { BUILT_IN_ADAPTERS } from './built-in.ts';

export type AdapterFactory = (
  config: Record<string, unknown>,
) => AgentAdapter | Promise<AgentAdapter>;

/** On `globalThis`, since a user's module may import another copy of this package. */
export function registeredAdapters(): Map<string, AdapterFactory> {
  const shared = globalThis as Record<symbol, Map<string, AdapterFactory> | undefined>;
  return (shared[Symbol.for('agent-spec.adapters')] ??= new Map<string, AdapterFactory>());
}

/** Lets a spec say `agent: name`. `create` is called once for each distinct `agentConfig`. */
export function registerAdapter(name: string, create: AdapterFactory): void {
  if (typeof name !== 'string' || name === '' || typeof create !== 'function') {
    throw new TypeError('registerAdapter takes a name and a function: (config) => adapter.');
  }
  if (BUILT_IN_ADAPTERS.has(name)) {
    throw new TypeError(`${name} is a built-in adapter; register yours under another name.`);
  }
  registeredAdapters().set(name, create);
}

export function listAdapters(): { name: string; description: string }[] {
  return [
    ...[...BUILT_IN_ADAPTERS].map(([name, { description }]) => ({ name, description })),
    ...[...registeredAdapters().keys()].map((name) => ({ name, description: 'registered' })),
  ];
}

export function noSuchAgent(name: string): string {
  const known = listAdapters().map((adapter) => adapter.name);
  const nearest = nearestName(name, known);
  return `there is no agent "${name}".${nearest ? ` Did you mean "${nearest}"?` : ''} Use one of ${known.join(', ')}, a module such as ./agent.ts or ./agent.py, or a name that a \`setup\` module registers.`;
}
