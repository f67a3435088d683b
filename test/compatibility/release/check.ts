// Records with the released bundle, taken from git, and replays with the present one.
// node test/compatibility/release/check.ts [DIST]
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import '../../support/offline.ts';
import { createProject, ROOT } from '../../support/project.ts';
import { checkInterface } from './interface.ts';
import { checkRecordings } from './recordings.ts';

const RELEASE = 'e760d3188ac5e56bf0f254caae1f77acd1786048';

const git = execa({ cwd: ROOT, reject: false });
if ((await git`git cat-file -e ${RELEASE}`).failed) {
  console.error(
    `This clone lacks the released commit ${RELEASE.slice(0, 7)}. If it is shallow, run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".`,
  );
  process.exit(1);
}

using release = createProject();
await execa({ cwd: ROOT })`git archive ${RELEASE} dist action.yml package.json`.pipe({
  cwd: release.dir,
})`tar -x`;
const released = { root: release.dir, dist: release.path('dist') };
const present = { root: ROOT, dist: resolve(process.argv[2] ?? join(ROOT, 'dist')) };

await checkInterface(released, present);
await checkRecordings(released.dist, present.dist);
