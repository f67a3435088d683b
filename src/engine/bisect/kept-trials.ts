import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { lookUp } from '../../base/collections.ts';
import { writeText } from '../../base/files.ts';
import { formatCassette } from '../../recording/format/cassette-file.ts';
import { recordingsIn } from '../../recording/store/local-folder.ts';
import {
  memoryStore,
  type Recording,
  type RecordingStore,
} from '../../recording/store/recording-store.ts';
import { namesIn, type StateLayout } from '../../recording/store/state-layout.ts';

const MOST_FILES = 500;

/** Git ignores it, and no store of a test run reads it. */
export const keptTrialsDir = ({ localDir }: StateLayout): string => join(localDir, 'bisect');

/** A contract may have the id `bisect`, and its files are not these. */
export function keptFiles(dir: string): string[] {
  return namesIn(dir).flatMap((name) => (/^[\da-f]{16}\.json$/.test(name) ? join(dir, name) : []));
}

/** The trials of `bisect`: a cassette for each contract and set of edits. */
export class KeptTrials {
  readonly #dir: string;
  readonly #files = new Map<string, Recording[]>();
  #writing = Promise.resolve();

  constructor(layout: StateLayout) {
    this.#dir = keptTrialsDir(layout);
  }

  storeFor(key: string, obstacle: RecordingStore['obstacle']): RecordingStore {
    const path = join(this.#dir, `${key}.json`);
    const trials = lookUp(this.#files, path, () => recordingsIn(path));
    return {
      ...memoryStore(),
      read: () => [...trials],
      obstacle,
      save: ({ name }, recording) => {
        const at = trials.findIndex(({ index }) => index === recording.index);
        trials[at < 0 ? trials.length : at] = recording;
        trials.sort((a, b) => a.index - b.index);
        const write = (): Promise<void> =>
          writeText(path, formatCassette({ contract: name, trials }));
        return (this.#writing = this.#writing.then(write, write));
      },
    };
  }

  /** Removes the oldest files past the bound, of those that this run did not use. */
  prune(): void {
    const age = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const unused = keptFiles(this.#dir)
      .filter((path) => !this.#files.has(path))
      .sort((a, b) => age(b) - age(a));
    for (const path of unused.slice(MOST_FILES)) rmSync(path, { force: true });
  }
}
