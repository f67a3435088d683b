import { readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MIB } from '../../base/files.ts';
import { type LocalFile, localFilesIn, recordingsIn } from './local-folder.ts';

interface Bounds {
  /** For each contract and model. Trials of a run that is under way, or was killed, are not counted. */
  files: number;
  bytes: number;
}

const BOUNDS: Bounds = { files: 10, bytes: 512 * MIB };

interface SizedFile extends LocalFile {
  bytes: number;
}

export function sized<File extends { path: string }>(file: File): File & { bytes: number } {
  return { ...file, bytes: statSync(file.path, { throwIfNoEntry: false })?.size ?? 0 };
}

/** Each contract's files, newest first. */
export function listLocal(localDir: string): SizedFile[][] {
  const below = (dir: string): string[] => {
    try {
      const folders = readdirSync(dir, { withFileTypes: true }).filter((it) => it.isDirectory());
      return [dir, ...folders.flatMap(({ name }) => below(join(dir, name)))];
    } catch {
      // It was never made, or another run has just removed it.
      return [];
    }
  };
  return below(localDir).map((dir) => localFilesIn(dir).map(sized));
}

/**
 * The oldest files that are over the bounds. Each recording of the baseline keeps one file, also
 * while the cassette holds it, since a checkout may take it from there.
 */
export function overBounds(
  localDir: string,
  isAccepted: (recordingId: string) => boolean,
  bounds = BOUNDS,
): SizedFile[] {
  const contracts = listLocal(localDir);
  const surplus = new Set(
    contracts.flatMap((files) => files.filter(({ kind }) => kind !== 'trial').slice(bounds.files)),
  );
  const newestFirst = contracts
    .flat()
    .sort((a, b) => (basename(a.path) < basename(b.path) ? 1 : -1));
  let bytes = 0;
  for (const file of newestFirst.filter((each) => !surplus.has(each))) {
    bytes += file.bytes;
    if (bytes > bounds.bytes) surplus.add(file);
  }
  return contracts.flatMap((files) => {
    const safe = new Set<string>();
    return files.filter((file) => {
      if (!surplus.has(file)) return false;
      const ids = recordingsIn(file.path).map(({ id }) => id);
      const needed = ids.filter((id) => isAccepted(id) && !safe.has(id));
      for (const id of needed) safe.add(id);
      return needed.length === 0;
    });
  });
}

export function removeLocal(files: readonly { path: string }[]): void {
  for (const { path } of files) rmSync(path, { force: true });
}
