import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MIB, readText } from '../base/files.ts';
import { isObject, parseJson } from '../base/json.ts';
import type { Environment } from '../types/environment.ts';
import { count } from '../wire/model/usage.ts';
import { DEFAULT_DIRECTORY } from './store/file-store.ts';
import type { RunnerOptions } from './types.ts';

const MAX_LOG_BYTES = 256 * MIB;

type UsageEvent =
  | { type: 'use'; cassette: string; runner: string; testFile?: string }
  | { type: 'replay'; cassette: string; turn: number; costSavedUsd?: number };

export interface CassetteUse {
  replayedTurns: number;
  moneySavedUsd: number;
}

/** Absolute paths. An option beats its variable. */
export function libraryPaths(
  options: RunnerOptions,
  env: Environment,
): { directory: string; usageFile: string } {
  const directory = resolve(options.directory ?? (env.AGENTCASSETTE_DIR || DEFAULT_DIRECTORY));
  const beside = resolve(dirname(directory), 'usage.ndjson');
  return {
    directory,
    usageFile: resolve(options.usageFile ?? (env.AGENTCASSETTE_USAGE_FILE || beside)),
  };
}

/** One append for each line, so that test workers can share the file. */
export function logUsage(file: string, event: UsageEvent): void {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${JSON.stringify({ ...event, timestamp: new Date().toISOString() })}\n`);
}

/** By cassette. A line that a killed worker left unfinished is passed over. */
export function readUsageLog(file: string): Map<string, CassetteUse> {
  const uses = new Map<string, CassetteUse>();
  for (const line of readText(file, MAX_LOG_BYTES)?.split('\n') ?? []) {
    const event = parseJson(line);
    if (!isObject(event) || typeof event.cassette !== 'string') continue;
    const use = uses.get(event.cassette) ?? { replayedTurns: 0, moneySavedUsd: 0 };
    uses.set(event.cassette, use);
    if (event.type !== 'replay') continue;
    use.replayedTurns++;
    use.moneySavedUsd += count(event.costSavedUsd);
  }
  return uses;
}
