import { isDeepStrictEqual } from 'node:util';
import { isDrop } from '../../baseline/entry.ts';
import type { Report } from '../../types/report.ts';
import { keyPrefix, restoreArchive, saveArchive } from '../github/cache.ts';
import { findArchive, findMergedPull, sourceOf } from './adopt.ts';
import type { SpecJob } from './spec-paths.ts';
import type { StateArchive } from './state-archive.ts';

export const DROP_LABEL = 'agent-spec:accept-drop';

export type Drops = NonNullable<StateArchive['drops']>;

/** Whether the input counts. Left on in a workflow, it would take in every drop that is pushed. */
export function acceptsEveryDrop({ inputs, run, notes }: SpecJob, update: boolean): boolean {
  if (!inputs.acceptDrop || !update) return false;
  const isManual = run.event === 'workflow_dispatch';
  if (!isManual) notes.warn('accept-drop does nothing here: it counts only in a manual run.');
  return isManual;
}

/**
 * The contracts that the label covers; null with no label. Every run of a pull request caches the
 * drops that it reported, and the first run to find the label takes the latest list for good.
 */
export async function coveredDrops(job: SpecJob, labels: string[]): Promise<string[] | null> {
  const { trigger, attempt } = job.run;
  if (trigger.kind !== 'pull-request') return coveredBeforeMerge(job);
  if (!labels.includes(DROP_LABEL)) return null;
  const { reported = [], covered = null } = (await restoreDrops(job)) ?? {};
  // The label may have been taken off and put back with no run in between.
  const justAdded = attempt === 1 && trigger.added?.toLowerCase() === DROP_LABEL;
  return justAdded ? reported : (covered ?? reported);
}

/** Caches what a pull request's run reported. Gives the same for its artifact, which outlives the merge. */
export async function keepDrops(
  job: SpecJob,
  report: Report,
  covered: string[] | null,
): Promise<Drops | undefined> {
  const gated = report.contracts.some(({ gate }) => gate.history);
  if (job.run.trigger.kind !== 'pull-request' || job.inputs.shard || !gated) return undefined;
  const dropped = report.contracts.filter((one) => isDrop(one) || one.history?.accepted);
  const reported = [
    ...new Set([...dropped.map(({ id }) => id), ...(report.comparison?.fallen ?? [])]),
  ];
  const drops = { reported, covered };
  if (!isDeepStrictEqual(drops, (await restoreDrops(job)) ?? { reported: [], covered: null })) {
    await job.notes.survive(`The label ${DROP_LABEL} will not cover what this run reports`, () =>
      saveArchive(job, prefixOf(job), { files: new Map(), replaced: {}, drops }),
    );
  }
  if (reported.some((id) => !covered?.includes(id)) && report.verdict === 'fail') {
    job.notes.say(
      covered === null
        ? `To accept this drop with no commit, add the label ${DROP_LABEL}.`
        : `The label ${DROP_LABEL} covers only what was reported when it was added. To accept this drop too, remove it and add it again.`,
    );
  }
  return drops;
}

/** On a push or in the merge queue: what the label covered in the pull request's last run. */
async function coveredBeforeMerge(job: SpecJob): Promise<string[] | null> {
  // Adopting its recordings has warned of the same fault, and without the label nothing is accepted.
  const pull = await findMergedPull(job).catch(() => undefined);
  if (!pull?.labels.some(({ name }) => name.toLowerCase() === DROP_LABEL)) return null;
  const archive = await job.notes.survive(`The label ${DROP_LABEL} was not applied`, () =>
    findArchive(job, [sourceOf(pull)], ({ drops }) => drops !== undefined),
  );
  return archive?.drops?.covered ?? null;
}

async function restoreDrops(job: SpecJob): Promise<Drops | undefined> {
  const archive = await job.notes.survive(
    'The drops that were reported earlier could not be read',
    () => restoreArchive(job, [prefixOf(job)], []),
  );
  return archive?.drops;
}

function prefixOf({ leg, run: { trigger } }: SpecJob): string {
  return keyPrefix('drops', [leg, 'number' in trigger && trigger.number]);
}
