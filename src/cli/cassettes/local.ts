import { rmSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { sum } from '../../base/collections.ts';
import { formatCount, plural } from '../../base/format.ts';
import { keptFiles, keptTrialsDir } from '../../engine/bisect/kept-trials.ts';
import { acceptedIn } from '../../engine/suite/open-store.ts';
import { listLocal, overBounds, removeLocal, sized } from '../../recording/store/prune-local.ts';
import { layoutsIn, type StateLayout, stateLayout } from '../../recording/store/state-layout.ts';
import type { CassetteFlags } from './cassettes-command.ts';

export interface LocalSize {
  files: number;
  bytes: number;
}

/** One for each agent of the spec: its models share a local folder. */
function agentsOf(flags: CassetteFlags): StateLayout[] {
  const layouts = layoutsIn(stateLayout({ ...flags, cwd: process.cwd() }));
  return [...new Map(layouts.map((layout) => [layout.localDir, layout])).values()];
}

function bisectFiles(layout: StateLayout): { path: string; bytes: number }[] {
  return keptFiles(keptTrialsDir(layout)).map((path) => sized({ path }));
}

function sizeOf(files: readonly { bytes: number }[]): LocalSize {
  return { files: files.length, bytes: sum(files, ({ bytes }) => bytes) };
}

export function localSize(flags: CassetteFlags): LocalSize {
  return sizeOf(
    agentsOf(flags).flatMap((layout) => [
      ...listLocal(layout.localDir).flat(),
      ...bisectFiles(layout),
    ]),
  );
}

/** All but the recordings that the baseline refers to. The cassettes then count again in full. */
export function pruneLocal(flags: CassetteFlags, really: boolean): LocalSize {
  const pruned = agentsOf(flags).flatMap((layout) => {
    const { localDir, baselineDir } = layout;
    const files = [
      ...overBounds(localDir, acceptedIn(baselineDir), { files: 0, bytes: -1 }),
      ...bisectFiles(layout),
    ];
    if (!really) return files;
    removeLocal(files);
    for (const path of globSync('**/overruled.json', { cwd: localDir, absolute: true }))
      rmSync(path);
    return files;
  });
  return sizeOf(pruned);
}

export function describeLocal({ files, bytes }: LocalSize): string {
  return `${plural(files, 'file')} of local recordings (${formatCount(Math.ceil(bytes / 1024))} KiB)`;
}
