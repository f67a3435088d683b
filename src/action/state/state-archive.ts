import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readStoredFile } from '../../base/stored-file.ts';
import type { Job } from '../job.ts';
import { copyStateFiles, type Layer, listStateFiles, type StateFiles } from './state-files.ts';

/** An archive, be it a cache entry or an artifact, holds a manifest and this state folder. */
export const ARCHIVED_STATE = 'state';
const MANIFEST = 'manifest.json';

const manifestSchema = z.object({
  spec: z.string(),
  commit: z.string(),
  runId: z.number(),
  attempt: z.number(),
  replaced: z.record(z.string(), z.string().nullable()),
  /** The ids of the contracts that a pull request's run reported, and that its label covers. */
  drops: z
    .object({ reported: z.array(z.string()), covered: z.array(z.string()).nullable() })
    .optional(),
});

export type StateArchive = Layer & z.output<typeof manifestSchema>;
export type ArchivedLayer = Layer & Pick<StateArchive, 'drops'>;

/** Gives the paths that it wrote. */
export function writeArchive({ run, spec }: Job, dir: string, layer: ArchivedLayer): string[] {
  const { commit, id: runId, attempt } = run;
  const { replaced, drops } = layer;
  const manifest = { schemaVersion: 1, spec, commit, runId, attempt, replaced, drops };
  writeFileSync(join(dir, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
  return [join(dir, MANIFEST), ...copyStateFiles(layer.files, join(dir, ARCHIVED_STATE))];
}

export function readArchive(dir: string, folders: readonly string[]): StateArchive {
  const manifest = readStoredFile(join(dir, MANIFEST), {
    noun: 'manifest',
    version: 1,
    remedy: 'The cache entry or artifact that holds it cannot be used.',
    parse: (data) => manifestSchema.parse(data),
  });
  if (!manifest) throw new Error(`it holds no ${MANIFEST}`);
  return { ...manifest, files: archivedFiles(dir, folders) };
}

export function archivedFiles(dir: string, folders: readonly string[]): StateFiles {
  return listStateFiles(join(dir, ARCHIVED_STATE), folders);
}
