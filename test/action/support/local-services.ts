import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../../src/types/report.ts';

/** GitHub's cache and artifacts as folders, behind the toolkit's own functions. They cost no tar or zip. */
export const services = {
  dir: '',
  caches: [] as { id: number; key: string; scope: string | undefined }[],
  artifacts: [] as { id: number; name: string; runId: number }[],
  /** What the latest step published. */
  last: {} as { report: Report; notes: string[] },
  reset(dir: string) {
    Object.assign(services, { dir, caches: [], artifacts: [] });
  },
};

let lastId = 0;
const copy = (from: string, to: string) => cpSync(from, to, { recursive: true });
const folderOf = (id: number) => join(services.dir, String(id));
function store(folder: string) {
  copy(folder, folderOf(++lastId));
  return lastId;
}

export const cachePackage = {
  isFeatureAvailable: () => true,
  /** A run sees its own ref's entries first, then main's. */
  async restoreCache([path]: string[], _key: string, prefixes: string[]) {
    for (const ref of [process.env.GITHUB_REF, 'refs/heads/main']) {
      for (const prefix of prefixes) {
        const hit = services.caches.findLast(
          ({ key, scope }) => scope === ref && key.startsWith(prefix),
        );
        if (!hit) continue;
        copy(folderOf(hit.id), path);
        return hit.key;
      }
    }
  },
  async saveCache([path]: string[], key: string) {
    return services.caches.push({ id: store(path), key, scope: process.env.GITHUB_REF });
  },
};

export const artifactClient = {
  async uploadArtifact(name: string, _files: string[], dir: string) {
    services.artifacts.push({ id: store(dir), name, runId: Number(process.env.GITHUB_RUN_ID) });
  },
  downloadArtifact: async (id: number, { path }: { path: string }) => copy(folderOf(id), path),
  listArtifacts: async () => ({
    artifacts: services.artifacts.filter(
      ({ runId }) => runId === Number(process.env.GITHUB_RUN_ID),
    ),
  }),
};
