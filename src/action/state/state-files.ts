import { hash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface StateFile {
  /** Absolute. */
  path: string;
  hash: string;
}

/** Cassettes or baseline files, wherever each lies, by its name in a state folder: `<spec>/cassettes/<id>.json`. */
export type StateFiles = ReadonlyMap<string, StateFile>;

/**
 * How one set of files differs from the set below it. This is what the cache holds, so that a
 * cached file never hides one that was committed after it.
 */
export interface Layer {
  files: StateFiles;
  /** For each file that is added, changed or removed, the hash of the one it replaced. */
  replaced: Record<string, string | null>;
}

/** Links are left out: a pull request could aim one at a file that the artifact must not hold. */
export function listStateFiles(stateDir: string, folders: readonly string[]): StateFiles {
  const files = new Map<string, StateFile>();
  for (const folder of folders.filter((name) => existsSync(join(stateDir, name)))) {
    for (const entry of readdirSync(join(stateDir, folder), { withFileTypes: true })) {
      if (!entry.isFile() || !entry.name.endsWith('.json')) continue;
      files.set(`${folder}/${entry.name}`, stateFile(join(stateDir, folder, entry.name)));
    }
  }
  return files;
}

export function stateFile(path: string): StateFile {
  // A checkout on Windows may have other line ends for the same commit.
  const content = readFileSync(path, 'latin1').replaceAll('\r\n', '\n');
  return { path, hash: hash('sha256', content).slice(0, 16) };
}

/** Gives the paths that it wrote. */
export function copyStateFiles(files: StateFiles, stateDir: string): string[] {
  return [...files].map(([name, { path }]) => {
    const copy = join(stateDir, name);
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(path, copy);
    return copy;
  });
}

export function pickFiles(files: StateFiles, keep: (name: string) => boolean): StateFiles {
  return new Map([...files].filter(([name]) => keep(name)));
}

/** Each name's different files, in the order of `sets`, without those that one of `except` has. */
export function versionsOf(
  sets: readonly StateFiles[],
  except: readonly StateFiles[] = [],
): Map<string, StateFile[]> {
  const versions = new Map<string, StateFile[]>();
  for (const [name, file] of sets.flatMap((files) => [...files])) {
    const known = versions.get(name) ?? [];
    const others = [...known, ...except.map((files) => files.get(name))];
    versions.set(
      name,
      others.some((other) => other?.hash === file.hash) ? known : [...known, file],
    );
  }
  return versions;
}

export function layerBetween(below: StateFiles, above: StateFiles): Layer {
  const differs = (name: string): boolean => below.get(name)?.hash !== above.get(name)?.hash;
  const names = [...new Set([...below.keys(), ...above.keys()])].filter(differs);
  return {
    files: pickFiles(above, differs),
    replaced: Object.fromEntries(names.map((name) => [name, below.get(name)?.hash ?? null])),
  };
}

/** `wins` decides for each file of the layer; `untouched` says that what it replaced is still there. */
export function applyLayer(
  below: StateFiles,
  layer: Layer | null,
  wins: (name: string, untouched: boolean) => boolean,
): StateFiles {
  const files = new Map(below);
  for (const [name, replaced] of Object.entries(layer?.replaced ?? {})) {
    if (!wins(name, replaced === (below.get(name)?.hash ?? null))) continue;
    const file = layer?.files.get(name);
    if (file) files.set(name, file);
    else files.delete(name);
  }
  return files;
}

export function isEmpty(layer: Layer): boolean {
  return Object.keys(layer.replaced).length === 0;
}
