import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { updateFile } from '../../recording/store/update-file.ts';
import type { Cassette } from '../types.ts';
import { FileCassetteStore, OWNER_ONLY } from './file-store.ts';
import { formatCassette } from './format-cassette.ts';
import { readCassetteFile } from './parse-cassette.ts';

/** Vitest and Jest keep the state of `expect` here, whether or not they offer it as a global. */
interface RunnerGlobals {
  [key: symbol]: { getState?(): { testPath?: string }; state?: { testPath?: string } } | undefined;
}

export function runningTestFile(): string | undefined {
  const globals = globalThis as unknown as RunnerGlobals;
  return (
    globals[Symbol.for('expect-global')]?.getState?.().testPath ??
    globals[Symbol.for('$$jest-matchers-object')]?.state?.testPath
  );
}

/** The store of one test file. Any file may replay a cassette, but none may record over another's. */
export class TestFileStore extends FileCassetteStore {
  readonly #testFile: string;
  readonly #written = new Set<string>();

  constructor(directory: string, testFile: string) {
    super(directory);
    this.#testFile = resolve(testFile);
  }

  refuseIfTaken(name: string): void {
    const path = this.pathFor(name);
    const recordedBy = readCassetteFile(path, name)?.metadata?.recordedBy;
    if (typeof recordedBy !== 'string') return;
    const other = resolve(this.directory, recordedBy);
    // A file that is gone was renamed.
    if (other === this.#testFile || !existsSync(other)) return;
    throw new InputError(
      `Cassette "${name}" is recorded by both ${displayPath(other)} and ${displayPath(this.#testFile)}, and one would overwrite the other. Give each its own name. If the test has moved, delete ${displayPath(path)}.`,
    );
  }

  override async write(cassette: Cassette): Promise<void> {
    const recordedBy = displayPath(this.#testFile, this.directory);
    const text = formatCassette({ ...cassette, metadata: { ...cassette.metadata, recordedBy } });
    // Test files run side by side, so the last look is taken under the lock.
    const produce = (): string => {
      if (!this.#written.has(cassette.name)) this.refuseIfTaken(cassette.name);
      return text;
    };
    await updateFile(this.pathFor(cassette.name), produce, OWNER_ONLY);
    this.#written.add(cassette.name);
  }
}
