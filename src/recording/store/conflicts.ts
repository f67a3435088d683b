import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../base/errors.ts';
import { displayPath, writeText } from '../../base/files.ts';
import { parseJson } from '../../base/json.ts';
import { CONFLICT_MARKER, MAX_STORED_BYTES } from '../../base/stored-file.ts';
import { parseCassetteText } from '../format/cassette-file.ts';
import { addRecordings } from './disk-store.ts';
import { layoutsIn, namesIn, type StateLayout } from './state-layout.ts';

/** Our side and theirs: while git holds the conflict, after `git add`, and after the commit. */
const SIDES = [
  [':2', ':3'],
  ['HEAD', 'MERGE_HEAD'],
  ['HEAD^1', 'HEAD^2'],
];

export interface Conflict {
  path: string;
  /** Null for a baseline's file. */
  cassetteOf: StateLayout | null;
}

/** A spec's cassettes and baselines that hold conflict markers, under every agent and model. */
export function findConflicts(spec: StateLayout): Conflict[] {
  const folders = new Map<string, StateLayout | null>();
  for (const layout of layoutsIn(spec)) {
    folders.set(layout.cassettesDir, layout).set(layout.baselineDir, null);
  }
  return [...folders].flatMap(([dir, cassetteOf]) =>
    namesIn(dir)
      .filter((name) => name.endsWith('.json'))
      .map((name) => ({ path: join(dir, name), cassetteOf }))
      .filter(({ path }) => CONFLICT_MARKER.test(readFileSync(path, 'utf8'))),
  );
}

/**
 * Puts our side in each file, and makes their side's recordings candidates. The sides come from git
 * and not from between the markers: outside them git has joined both sides' edits, which would put
 * an answer on record for a prompt that it never saw.
 */
export async function resolveConflicts(conflicts: readonly Conflict[]): Promise<void> {
  const all = conflicts.map((conflict) => ({ ...conflict, ...sidesOf(conflict.path) }));
  for (const { path, cassetteOf, ours, theirs } of all) {
    if (cassetteOf && theirs !== undefined) {
      const { contract, trials } = parseCassetteText(theirs, displayPath(path));
      await addRecordings(cassetteOf, { id: basename(path, '.json'), name: contract }, trials);
    }
    await writeText(path, ours);
  }
}

function sidesOf(path: string): { ours: string; theirs: string | undefined } {
  for (const revisions of SIDES) {
    const [ours, theirs] = revisions.flatMap((revision) => fromGit(revision, path) ?? []);
    if (ours !== undefined) return { ours, theirs };
  }
  throw new InputError({
    file: displayPath(path),
    message: `git has neither side of its conflict, so nothing was mended. Restore it from an earlier commit, or delete it.`,
  });
}

/** Null unless the revision has the file, whole. */
function fromGit(revision: string, path: string): string | null {
  try {
    const text = execFileSync('git', ['cat-file', 'blob', `${revision}:./${basename(path)}`], {
      cwd: dirname(path),
      encoding: 'utf8',
      maxBuffer: MAX_STORED_BYTES,
      stdio: ['ignore', 'pipe', 'ignore'],
    }).replace(/^\uFEFF/, '');
    return parseJson(text) === undefined ? null : text;
  } catch {
    return null;
  }
}
