import { keyPrefix, restoreParcel, saveParcel } from '../github/cache.ts';
import type { Job } from '../job.ts';
import type { Subject } from './spec-paths.ts';
import type { Parcel } from './state-archive.ts';
import type { Layer } from './state-files.ts';

/** With `storage: cache`: the state of the run's branch or base branch, or else the default branch's. */
export function restoreAccepted(job: Job, subject: Subject): Promise<Parcel | null> {
  const { trigger, defaultBranch } = job.run;
  const own = trigger.kind === 'branch' ? trigger.branch : defaultBranch;
  const branch = 'baseBranch' in trigger ? trigger.baseBranch : own;
  return job.notes.survive('The cached baseline was not used', () =>
    restoreParcel(
      job,
      [prefix(job, subject, branch), prefix(job, subject, defaultBranch)],
      [subject.cassettes, subject.baseline],
    ),
  );
}

export function saveAccepted(
  job: Job,
  subject: Subject,
  branch: string,
  layer: Layer,
): Promise<void> {
  return saveParcel(job, prefix(job, subject, branch), layer);
}

/** No job or matrix leg is in it: one job accepts, and others compare. */
function prefix(job: Job, subject: Subject, branch: string | null): string {
  return keyPrefix('accepted', [job.spec, subject.overrides.agent, branch]);
}
