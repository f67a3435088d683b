import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readStoredFile } from '../../base/stored-file.ts';
import type { Job } from '../job.ts';
import { copyStateFiles, type Layer, listStateFiles, type StateFiles } from './state-files.ts';

/** A parcel is a folder with a manifest and a state folder. Cache entries and artifacts are parcels. */
export const PARCEL_STATE = 'state';
const MANIFEST = 'manifest.json';

export interface Parcel extends Layer {
  dir: string;
  spec: string;
  commit: string;
  runId: number;
  attempt: number;
}

/** Gives the paths that it wrote. */
export function writeParcel({ run, spec }: Job, dir: string, layer: Layer): string[] {
  const { commit, id: runId, attempt } = run;
  const manifest = { schemaVersion: 1, spec, commit, runId, attempt, replaced: layer.replaced };
  writeFileSync(join(dir, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
  return [join(dir, MANIFEST), ...copyStateFiles(layer.files, join(dir, PARCEL_STATE))];
}

export function readParcel(dir: string, folders: readonly string[]): Parcel {
  const manifest = readStoredFile(join(dir, MANIFEST), {
    noun: 'manifest',
    version: 1,
    remedy: 'The cache entry or artifact that holds it cannot be used.',
    parse: (data) =>
      z
        .object({
          spec: z.string(),
          commit: z.string(),
          runId: z.number(),
          attempt: z.number(),
          replaced: z.record(z.string(), z.string().nullable()),
        })
        .parse(data),
  });
  if (!manifest) throw new Error(`it holds no ${MANIFEST}`);
  return { ...manifest, dir, files: parcelFiles(dir, folders) };
}

export function parcelFiles(dir: string, folders: readonly string[]): StateFiles {
  return listStateFiles(join(dir, PARCEL_STATE), folders);
}
