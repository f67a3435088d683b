import { execa } from 'execa';
import { createProject, ROOT } from '../../support/project.ts';

const RELEASE = 'e760d3188ac5e56bf0f254caae1f77acd1786048';

/** A folder with the last release's bundle, taken from git. Hold it with `using`. */
export async function checkOutRelease() {
  if ((await execa({ cwd: ROOT, reject: false })`git cat-file -e ${RELEASE}`).failed) {
    throw new Error(
      `This clone lacks the released commit ${RELEASE.slice(0, 7)}. If it is shallow, run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".`,
    );
  }
  const release = createProject();
  await execa({ cwd: ROOT })`git archive ${RELEASE} dist action.yml package.json`.pipe({
    cwd: release.dir,
  })`tar -x`;
  return release;
}
