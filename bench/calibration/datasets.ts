import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { ToolArguments } from '../../src/types/report.ts';

export interface Run {
  passed: boolean;
  tools: string[];
  steps: number;
  tokens: number | null;
  error: string | null;
  arguments?: ToolArguments;
}

/** One agent's runs, by task. They differ by chance alone. */
export type Variant = { name: string; tasks: Map<string, Run[]> };
export type Dataset = { name: string; variants: Variant[] };

export function readArguments(script: string) {
  const { values, positionals } = parseArgs({
    options: { quick: { type: 'boolean' } },
    allowPositionals: true,
  });
  const dir = positionals
    .flatMap((folder) => ['data/runs', 'runs', '.'].map((below) => join(folder, below)))
    .find((folder) => existsSync(join(folder, 'axi-github.jsonl')));
  if (dir === undefined) {
    console.error(`Usage: node ${script} FOLDER [--quick]`);
    console.error('FOLDER holds axi-github.jsonl and the rest, itself or in runs/ or data/runs/.');
    process.exit(2);
  }

  return { datasets: readDatasets(dir), quick: values.quick === true };
}

function readDatasets(dir: string): Dataset[] {
  const files = readdirSync(dir).filter((file) => file.endsWith('.jsonl'));
  return files.sort().map((file) => {
    const runs: (Run & { task: string; model: string })[] = readFileSync(join(dir, file), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const variants = [...Map.groupBy(runs, (run) => run.model)].map(([name, own]) => ({
      name,
      tasks: Map.groupBy(own, (run) => run.task),
    }));
    return { name: basename(file, '.jsonl'), variants };
  });
}
