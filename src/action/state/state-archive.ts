import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readStoredFile } from '../../base/stored-file.ts';
import type { Job } from '../job.ts';
import { copyStateFiles, type Layer, listStateFiles, type StateFiles } from './state-files.ts';

/** An archive, be it a cache entry or an artifact, holds a manifest and this state folder. */
export const ARCHIVED_STATE = 'state';
const MANIFEST = 'manifest.json';
/** In a cache entry, a numbered state folder for each earlier version of the cassettes. */
const DISPLACED = 'displaced';

const manifestSchema = z.object({
  spec: z.string(),
  commit: z.string(),
  runId: z.number(),
  attempt: z.number(),
  replaced: z.record(z.string(), z.string().nullable()),
  generations: z.int().max(100).default(0),
  redrawn: z.record(z.string(), z.array(z.string())).default({}),
  /** The trials that a pull request's own runs paid for. */
  drawn: z.array(z.string()).optional(),
  /** The ids of the contracts that a pull request's run reported, and that its label covers. */
  drops: z
    .object({ reported: z.array(z.string()), covered: z.array(z.string()).nullable() })
    .optional(),
});

export interface Displaced {
  /** Newest first. */
  displaced: StateFiles[];
  /** For each cassette, the ids of the recordings that a new draw has replaced. They never replay. */
  redrawn: Record<string, string[]>;
}

export type StateArchive = Layer & Displaced & z.output<typeof manifestSchema>;
export type ArchivedLayer = Layer & Partial<Displaced> & Pick<StateArchive, 'drops' | 'drawn'>;

/** Gives the paths that it wrote. */
export function writeArchive({ run, spec }: Job, dir: string, layer: ArchivedLayer): string[] {
  const { commit, id: runId, attempt } = run;
  const { replaced, drops, displaced, redrawn, drawn } = layer;
  const origin = { schemaVersion: 1, spec, commit, runId, attempt };
  const manifest = { ...origin, replaced, drops, generations: displaced?.length, redrawn, drawn };
  writeFileSync(join(dir, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
  return [
    join(dir, MANIFEST),
    ...copyStateFiles(layer.files, join(dir, ARCHIVED_STATE)),
    ...(displaced ?? []).flatMap((files, at) =>
      copyStateFiles(files, join(dir, DISPLACED, `${at}`)),
    ),
  ];
}

export function allFilesOf(archive: StateArchive | null): StateFiles[] {
  return archive ? [archive.files, ...archive.displaced] : [];
}

/** For telling whether two are the same. */
export function displacedContent({ displaced, redrawn }: Displaced): unknown {
  const hashes = displaced.flatMap((files, at) =>
    [...files].map(([name, { hash }]) => `${at} ${name} ${hash}`),
  );
  return [hashes.sort(), redrawn];
}

export function readArchive(dir: string, folders: readonly string[]): StateArchive {
  const manifest = readStoredFile(join(dir, MANIFEST), {
    noun: 'manifest',
    version: 1,
    remedy: 'The cache entry or artifact that holds it cannot be used.',
    parse: (data) => manifestSchema.parse(data),
  });
  if (!manifest) throw new Error(`it holds no ${MANIFEST}`);
  const displaced = Array.from({ length: manifest.generations }, (_none, at) =>
    listStateFiles(join(dir, DISPLACED, `${at}`), folders),
  );
  return { ...manifest, files: archivedFiles(dir, folders), displaced };
}

export function archivedFiles(dir: string, folders: readonly string[]): StateFiles {
  return listStateFiles(join(dir, ARCHIVED_STATE), folders);
}
