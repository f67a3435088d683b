import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { hashOf } from '../../base/json.ts';
import { chooseContracts } from '../../engine/suite/select-contracts.ts';
import { loadSuite } from '../../spec/load-suite.ts';
import type { Suite } from '../../types/contract.ts';
import type { TestFlags } from '../flags.ts';

/** The spec as one run found it. */
export interface Snapshot {
  /** The absolute paths of the files that hold contracts. */
  files: Set<string>;
  /** Those, and any other file that the spec names, such as a prompt or the agent. */
  named: string[];
  /** By id. The hash covers the suite's settings too. */
  contracts: Map<string, { name: string; hash: string }>;
}

/** Null for a spec that is wrong, which the run itself will say. */
export async function takeSnapshot(flags: TestFlags): Promise<Snapshot | null> {
  try {
    const suite = await loadSuite({ ...flags, cwd: process.cwd() });
    const { contracts, warnings: _warnings, ...settings } = suite;
    const shared = hashWithoutLines(settings);
    const files = new Set([suite, ...contracts].map(({ file }) => resolve(file)));
    return {
      files,
      named: [...files, ...filesNamedIn(suite)],
      contracts: new Map(
        chooseContracts(suite, flags).map((it) => [
          it.id,
          { name: it.name, hash: hashWithoutLines([shared, it]) },
        ]),
      ),
    };
  } catch (thrown) {
    if (thrown instanceof InputError) return null;
    throw thrown;
  }
}

/** Any text that is the path of a file, as `prompt.md` and `../graph.py:chat` are. */
function filesNamedIn(suite: Suite): string[] {
  const paths = new Set<string>();
  JSON.stringify(suite, (_key, item: unknown) => {
    const path = typeof item === 'string' && /^(.{1,200}\.\w{1,8})(?::\w+)?$/.exec(item)?.[1];
    if (path) paths.add(resolve(suite.dir, path));
    return item;
  });
  return [...paths].filter((path) => existsSync(path) && statSync(path).isFile());
}

/** A line added to one contract moves all those below it. */
function hashWithoutLines(value: unknown): string {
  return hashOf(
    JSON.stringify(value, function (this: object, key, item: unknown) {
      const isPlace = 'file' in this && ('rule' in this || 'gate' in this || 'breakage' in this);
      return key === 'line' && isPlace ? undefined : item;
    }),
  );
}

/**
 * The names of the contracts to run after these saves, or null for all. Any file but the spec's own
 * may be read by any contract. Those that are `open` always run, so that no pass hides them.
 */
export function affectedNames(
  saved: readonly string[],
  [before, now]: [Snapshot | null, Snapshot | null],
  open: readonly string[],
): string[] | null {
  if (!before || !now || !saved.every((path) => now.files.has(path))) return null;
  const names = [...now.contracts]
    .filter(([id, { hash }]) => open.includes(id) || before.contracts.get(id)?.hash !== hash)
    .map(([, { name }]) => name);
  return names.length === 0 || names.length === now.contracts.size ? null : names;
}
