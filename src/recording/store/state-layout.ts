import { readdirSync } from 'node:fs';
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
  const [agent, model] = [overrides.agent, overrides.model].map((it) => it && folderName(it));
  return layoutAt({ stateDir, specDir }, agent, model);
}

function layoutAt(
  { stateDir, specDir }: Pick<StateLayout, 'stateDir' | 'specDir'>,
  agentFolder?: string | null,
  modelFolder?: string | null,
): StateLayout {
  const agentDir = agentFolder ? join(specDir, 'agents', agentFolder) : specDir;
  const modelDir = modelFolder ? join(agentDir, 'models', modelFolder) : agentDir;
  return {
    stateDir,
    specDir,
    agentDir,
    cassettesDir: join(modelDir, 'cassettes'),
    localDir: join(agentDir, 'local'),
    baselineDir: join(agentDir, 'baseline'),
  };
}

/** The spec's layout for every agent and model that has a folder, its own first. */
export function layoutsIn(spec: StateLayout): StateLayout[] {
  return [null, ...namesIn(join(spec.specDir, 'agents'))].flatMap((agent) => {
    const { agentDir, localDir } = layoutAt(spec, agent);
    const models = [agentDir, localDir].flatMap((dir) => namesIn(join(dir, 'models')));
    return [null, ...new Set(models)].map((model) => layoutAt(spec, agent, model));
  });
}

/** Sorted. None for a folder that is not there. */
export function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir).sort();
  } catch {
    return [];
  }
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
