import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { displayPath, writeText } from '../../base/files.ts';
import type { Cassette, CassetteStore } from '../types.ts';
import { formatCassette } from './format-cassette.ts';
import { readCassetteFile } from './parse-cassette.ts';

export const DEFAULT_DIRECTORY = '.agentcassette/cassettes';

const SAFE_NAME = /^[a-z\d][a-z\d._-]{0,199}$/;
export const OWNER_ONLY = 0o600;

/** Keeps each cassette in `<directory>/<name>.json`. */
export class FileCassetteStore implements CassetteStore {
  /** Absolute. */
  readonly directory: string;

  constructor(directory: string = DEFAULT_DIRECTORY) {
    this.directory = resolve(directory);
  }

  pathFor(name: string): string {
    if (SAFE_NAME.test(name)) return join(this.directory, `${name}.json`);
    throw new Error(
      `Invalid cassette name ${JSON.stringify(name)}: use up to 200 of a-z, 0-9, ".", "_" and "-", beginning with a letter or a digit.`,
    );
  }

  async exists(name: string): Promise<boolean> {
    return existsSync(this.pathFor(name));
  }

  async read(name: string): Promise<Cassette> {
    const path = this.pathFor(name);
    const cassette = readCassetteFile(path, name);
    if (cassette) return cassette;
    const message = `ENOENT: there is no cassette "${name}" at ${displayPath(path)}. Record it first, with the mode "record" or "auto".`;
    throw Object.assign(new Error(message), { code: 'ENOENT', path });
  }

  async write(cassette: Cassette): Promise<void> {
    await writeText(this.pathFor(cassette.name), formatCassette(cassette), OWNER_ONLY);
  }

  async list(): Promise<string[]> {
    return namesIn(this.directory).filter((name) => SAFE_NAME.test(name));
  }

  async remove(name: string): Promise<void> {
    rmSync(this.pathFor(name), { force: true });
  }
}

/** The names of a folder's JSON files, sorted, without the extension. */
export function namesIn(directory: string): string[] {
  const files = existsSync(directory) ? readdirSync(directory) : [];
  return files.flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []).sort();
}
