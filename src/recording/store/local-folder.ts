import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { writeFailure, writeText } from '../../base/files.ts';
import { readStoredFile } from '../../base/stored-file.ts';
import { readCassette } from '../format/cassette-file.ts';
import { asString, field, type Fields, listOf, optionalField } from '../format/stored-fields.ts';
import type { Recording } from './recording-store.ts';
import { namesIn, type StateLayout } from './state-layout.ts';

/**
 * Every local file is a cassette. A `trial` holds one trial until its contract is done, a `run`
 * holds what did not go into the cassette, and `displaced` is a cassette as it once was. A file of
 * any other kind is found by id and pruned like these, but is never a candidate.
 */
const CANDIDATE_KINDS = ['trial', 'run', 'displaced'] as const;
type Kind = (typeof CANDIDATE_KINDS)[number];

const FILE_NAME = /^\d{16}-[0-9a-f]+\.([a-z]+)\.json$/;
const MOST_NOTED_IDS = 5000;

export interface LocalFile {
  path: string;
  kind: string;
  isCandidate: boolean;
}

export interface Notes {
  /** With this and no cassette, somebody has deleted it, to draw again. */
  hadCassette: boolean;
  /** Where it was seen, since checking out another branch deletes nothing. */
  branch?: string;
  /** Ids that a later draw has taken the place of. */
  redrawn: string[];
  /** Ids that came from another contract or model. */
  borrowed: string[];
}

let lastStamp = 0;

/** One contract's recordings in the folder that git ignores. All of it can be lost without harm. */
export class LocalFolder {
  readonly #root: string;
  readonly #dir: string;

  constructor(layout: StateLayout, contractId: string) {
    this.#root = layout.localDir;
    this.#dir = join(localCassettesDir(layout), contractId);
  }

  /** Newest first. */
  files(): LocalFile[] {
    return localFilesIn(this.#dir);
  }

  /** Gives the file's path. */
  async add(kind: Kind, text: string): Promise<string> {
    lastStamp = Math.max(lastStamp + 1, Date.now() * 1000);
    const name = `${String(lastStamp).padStart(16, '0')}-${randomBytes(4).toString('hex')}`;
    return this.#write(`${name}.${kind}.json`, text);
  }

  remove(paths: Iterable<string>): void {
    for (const path of paths) rmSync(path, { force: true });
    try {
      rmdirSync(this.#dir);
    } catch {
      // It still holds something, or was never made.
    }
  }

  notes(): Notes {
    const notes = this.#read('notes.json', (data) => ({
      hadCassette: data.hadCassette === true,
      branch: optionalField(data, 'branch', asString),
      redrawn: field(data, 'redrawn', listOf(asString)),
      borrowed: field(data, 'borrowed', listOf(asString)),
    }));
    return notes ?? { hadCassette: false, redrawn: [], borrowed: [] };
  }

  /** The lists are added to. */
  async note(more: Partial<Notes>): Promise<void> {
    const old = this.notes();
    const joined = (list: 'redrawn' | 'borrowed'): string[] =>
      [...new Set([...old[list], ...(more[list] ?? [])])].slice(-MOST_NOTED_IDS);
    const notes = { ...old, ...more, redrawn: joined('redrawn'), borrowed: joined('borrowed') };
    if (JSON.stringify(notes) !== JSON.stringify(old)) await this.#writeJson('notes.json', notes);
  }

  /**
   * Ids in the cassette that were drawn again by a run that could not write it. They have a file of
   * their own, which is seldom there, since every replay asks for them.
   */
  overruled(): string[] {
    const read = (data: Fields): string[] => field(data, 'recordings', listOf(asString));
    return this.#read('overruled.json', read) ?? [];
  }

  async overrule(recordings: string[]): Promise<void> {
    if (recordings.length > 0) await this.#writeJson('overruled.json', { recordings });
    else this.remove([join(this.#dir, 'overruled.json')]);
  }

  #read<T>(name: string, parse: (data: Fields) => T): T | null {
    const path = join(this.#dir, name);
    if (!existsSync(path)) return null;
    const remedy = 'Delete it.';
    return readStoredFile(path, { noun: 'note on local recordings', version: 1, remedy, parse });
  }

  #writeJson(name: string, data: object): Promise<string> {
    return this.#write(name, `${JSON.stringify({ schemaVersion: 1, ...data })}\n`);
  }

  async #write(name: string, text: string): Promise<string> {
    const path = join(this.#dir, name);
    ignoreInGit(this.#root);
    // Another run removes the folder when it finds it empty, as it is before a first file.
    await writeText(path, text).catch(() => writeText(path, text));
    return path;
  }
}

/** Where the contracts' folders lie. The local folder repeats the layout of the tracked one. */
export function localCassettesDir({ agentDir, cassettesDir, localDir }: StateLayout): string {
  return join(localDir, relative(agentDir, cassettesDir));
}

export function ignoreInGit(localDir: string): void {
  const path = join(localDir, '.gitignore');
  try {
    // A full disk may have left it empty.
    if (statSync(path, { throwIfNoEntry: false })?.size) return;
    mkdirSync(localDir, { recursive: true });
    writeFileSync(path, '*\n');
  } catch (cause) {
    throw writeFailure(path, cause);
  }
}

/** Newest first. */
export function localFilesIn(dir: string): LocalFile[] {
  return namesIn(dir)
    .reverse()
    .flatMap((name) => {
      const [, kind] = FILE_NAME.exec(name) ?? [];
      const isCandidate = CANDIDATE_KINDS.some((known) => known === kind);
      return kind ? { path: join(dir, name), kind, isCandidate } : [];
    });
}

/** None for a file that is gone or damaged: only a contract's own cassette is worth stopping for. */
export function recordingsIn(path: string): Recording[] {
  try {
    return readCassette(path)?.trials ?? [];
  } catch (thrown) {
    if (thrown instanceof InputError) return [];
    throw thrown;
  }
}
