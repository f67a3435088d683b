import type { AgentAdapter } from '../types/trace.js';
export type AdapterFactory = (config: Record<string, unknown>) => AgentAdapter | Promise<AgentAdapter>;
/** On `globalThis`, since a user's module may import another copy of this package. */
export declare function registeredAdapters(): Map<string, AdapterFactory>;
/** Lets a spec say `agent: name`. `create` is called once for each distinct `agentConfig`. */
export declare function registerAdapter(name: string, create: AdapterFactory): void;
export declare function listAdapters(): {
    name: string;
    description: string;
}[];
export declare function noSuchAgent(name: string): string;
