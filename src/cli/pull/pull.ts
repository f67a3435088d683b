import { resolve } from 'node:path';
import { isWholeRun } from '../../action/github/artifact-name.ts';
import { asBlocked, InputError } from '../../base/errors.ts';
import { displayPath } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import { parsePositiveInteger } from '../../engine/options.ts';
import { openSuite } from '../../engine/suite/open-suite.ts';
import type { ContractCassette } from '../../recording/format/cassette-file.ts';
import { addRecordings } from '../../recording/store/disk-store.ts';
import { plainText } from '../../report/plain-text.ts';
import type { SuiteFlags } from '../flags.ts';
import { findFolders } from '../git.ts';
import { print } from '../screen.ts';
import { listArtifacts, listRuns } from './list-runs.ts';
import { readArtifact } from './read-artifact.ts';
import { openRepository } from './repository.ts';

export interface PullFlags extends SuiteFlags {
  pr?: string;
  repo?: string;
  artifact?: string;
}

/**
 * Adds the cassettes of the newest run that has any to the local candidates. They come from its
 * artifact, which holds all that the run used, with either storage.
 */
export async function pull(flags: PullFlags): Promise<void> {
  const pr = flags.pr === undefined ? undefined : parsePositiveInteger(flags.pr, '--pr');
  const { cwd, root } = findFolders();
  const { layout } = await openSuite({ ...flags, cwd });
  const spec = displayPath(resolve(cwd, flags.config), root);
  const folder = displayPath(layout.cassettesDir, layout.stateDir);

  const repository = openRepository(flags.repo);
  const { subject, runs } = await listRuns(repository, pr);
  for (const run of runs) {
    const all = await listArtifacts(repository, run);
    const ours = all.filter(({ name }) => isWholeRun(name, spec, flags.artifact));
    if (ours.length > 0 && ours.every(({ expired }) => expired)) {
      throw new InputError(
        `The artifact of run ${run.id} of ${subject} has expired. Run the workflow again, and raise its retention-days to keep the next one longer.`,
      );
    }
    const found: [string, ContractCassette][] = [];
    for (const { id, name } of ours.filter(({ expired }) => !expired)) {
      const zip = await repository.get(`/actions/artifacts/${id}/zip`);
      found.push(...readArtifact({ name, zip }, { spec, folder }));
    }
    if (found.length === 0) continue;

    for (const [id, { contract: name, trials }] of found) {
      await addRecordings(layout, { id, name }, trials).catch((cause: unknown) => {
        throw new InputError(`agentspec ${asBlocked(cause).reason}`, { cause });
      });
    }
    const contracts = plural(new Set(found.map(([id]) => id)).size, 'contract');
    const from = `run ${run.id} of ${subject}, at commit ${run.head_sha.slice(0, 7)}`;
    const into = displayPath(layout.localDir, cwd);
    return print(plainText(`Fetched the recordings of ${contracts} from ${from}, into ${into}.`));
  }
  throw new InputError(
    `No recent run of ${subject} in ${repository.name} has an artifact with recordings of ${spec}. Wait for a run to end, or start one. If the workflow sets artifact-name, give that as --artifact.`,
  );
}
