// Records with the released bundle, taken from git, and replays with the present one.
// node test/compatibility/release/check.ts [DIST]
import { join, resolve } from 'node:path';
import '../../support/offline.ts';
import { ROOT } from '../../support/project.ts';
import { checkInterface } from './interface.ts';
import { checkRecordings } from './recordings.ts';
import { checkOutRelease } from './released.ts';

using release = await checkOutRelease();
const released = { root: release.dir, dist: release.path('dist') };
const present = { root: ROOT, dist: resolve(process.argv[2] ?? join(ROOT, 'dist')) };

await checkInterface(released, present);
await checkRecordings(released.dist, present.dist);
