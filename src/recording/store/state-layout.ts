import { dirname, join, parse, resolve, sep } from 'node:path';
import { hashOf } from '../../base/json.ts';
import type { RunFacts } from '../../types/report.ts';

export const DEFAULT_CONFIG = 'agent-spec.yaml';

/** Absolute paths. */
export interface StateLayout {
  stateDir: string;
  specDir: string;
  /** Holds the three below. */
  agentDir: string;
  cassettesDir: string;
  /** Recordings that git ignores. */
  localDir: string;
  baselineDir: string;
}

/** Another agent has cassettes and a baseline of its own; another model has only cassettes. */
export function stateLayout(
  where: { config: string; cwd: string; dir?: string },
  overrides: RunFacts['overrides'] = { agent: null, model: null },
): StateLayout {
  const spec = resolve(where.cwd, where.config);
  const stateDir = where.dir ? resolve(where.cwd, where.dir) : join(dirname(spec), '.agentspec');
  const specDir = join(stateDir, parse(spec).name.replace(/^\.+$/, '_$&_'));
  const agentDir = overrides.agent ? join(specDir, 'agents', folderName(overrides.agent)) : specDir;
  const modelDir = overrides.model
    ? join(agentDir, 'models', folderName(overrides.model))
    : agentDir;
  return {
    stateDir,
    specDir,
    agentDir,
    cassettesDir: join(modelDir, 'cassettes'),
    localDir: join(agentDir, 'local'),
    baselineDir: join(agentDir, 'baseline'),
  };
}

export function cassettePath(
  layout: Pick<StateLayout, 'cassettesDir'>,
  contractId: string,
): string {
  return `${layout.cassettesDir}${sep}${contractId}.json`;
}

/** A name that had to be changed gets a hash, so that `a/b` and `A:b` stay apart on any disk. */
function folderName(name: string): string {
  const plain = name
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '-')
    .slice(0, 60)
    .replace(/^[.-]+|[.-]+$/g, '');
  return plain === name ? name : `${plain || 'x'}-${hashOf(name).slice(0, 8)}`;
}
