import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf, InputError, messageOf } from '../base/errors.ts';
import { displayPath, writeText } from '../base/files.ts';
import { readStoredFile, type StoredFormat } from '../base/stored-file.ts';
import type { BaselineEntry } from './entry.ts';

export type { BaselineEntry };

/** By contract id. */
export type Baseline = ReadonlyMap<string, BaselineEntry>;

const SCHEMA_VERSION = 2;
const EXTENSION = '.json';

/** Empty when the folder is missing. */
export function readBaseline(dir: string): Baseline {
  const baseline = new Map<string, BaselineEntry>();
  let format: StoredFormat<BaselineEntry> | undefined;
  for (const id of listIds(dir)) {
    format ??= entryFormat();
    const entry = readStoredFile(entryPath(dir, id), format);
    if (entry !== null) baseline.set(id, entry);
  }
  return baseline;
}

export function writeEntry(dir: string, id: string, entry: BaselineEntry): Promise<void> {
  // A release that knows only version 1 would drop a history unawares. Any other file it may read.
  const file = { schemaVersion: entry.history ? SCHEMA_VERSION : 1, ...entry };
  return writeText(entryPath(dir, id), `${JSON.stringify(file, null, 2)}\n`);
}

export function entryPath(dir: string, id: string): string {
  return join(dir, `${id}${EXTENSION}`);
}

function listIds(dir: string): string[] {
  try {
    return readdirSync(dir)
      .filter((name) => name.endsWith(EXTENSION) && !name.startsWith('.'))
      .map((name) => name.slice(0, -EXTENSION.length))
      .sort();
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT') return [];
    const message = `cannot be read as a baseline folder: ${messageOf(cause)}`;
    throw new InputError({ file: displayPath(dir), message }, { cause });
  }
}

/** Reads versions 1 and 2. It passes over fields that it does not know, so optional ones may be added. */
function entryFormat(): StoredFormat<BaselineEntry> {
  const amount = z.number().min(0);
  const trial = z.object({
    recording: z.string().nullable(),
    passed: z.boolean(),
    tools: z.array(z.string()).nullable(),
    steps: amount.nullable(),
    tokens: amount.nullable(),
    latency: amount,
    error: z.string().nullable(),
    failed: z.array(z.string()).optional(),
    toolErrors: z.array(z.string()).optional(),
    arguments: z.record(z.string(), z.record(z.string(), z.string().nullable())).optional(),
    outcome: z.string().optional(),
    workingCalls: z.string().optional(),
    unusedCalls: amount.optional(),
  });
  const history = z.object({
    outcomes: z
      .record(z.string(), z.string().regex(/^[.x]+$/, 'expected only "." and "x"'))
      .refine(
        (rows) => new Set(Object.values(rows).map((row) => row.length)).size === 1,
        'expected rows of one length',
      ),
    recordings: z.array(z.string()),
    acceptedAt: z.iso.datetime().optional(),
    provisional: z.literal(true).optional(),
  });
  const schema = z.object({
    contract: z.string(),
    hashes: z.object({ input: z.string(), rules: z.string() }),
    quarantined: z.boolean(),
    skipped: z.literal(true).optional(),
    trials: z.array(trial).min(1),
    history: history.optional(),
  });
  return {
    noun: 'baseline',
    version: SCHEMA_VERSION,
    remedy: 'Restore it from version control, or delete it and run `agentspec test --update`.',
    parse(data) {
      const result = schema.safeParse(data);
      if (result.success) return result.data;
      const [issue] = result.error.issues;
      throw new Error(`${issue?.path.join('.')}: ${issue?.message}`);
    },
  };
}
