import { messageOf } from '../../base/errors.ts';
import type { Job } from '../job.ts';
import { withGitHub } from './github-api.ts';

export const ACCEPT_LABEL = 'agent-spec:accept';

/** In lower case. Asks the API: a re-run gets its first attempt's payload, and the merge queue's has no labels. */
export async function presentLabels(job: Job): Promise<string[]> {
  const { trigger, repo } = job.run;
  if (!('number' in trigger) || trigger.number === null) return [];
  const pull = { ...repo, pull_number: trigger.number };
  // Before a re-run, a label in the payload may have been taken off.
  let labels = trigger.kind === 'pull-request' && job.run.attempt === 1 ? trigger.labels : [];
  try {
    const { data } = await withGitHub(job, 'pull-requests: read', (github) =>
      github.rest.pulls.get(pull),
    );
    labels = data.labels.map(({ name }) => name);
  } catch (thrown) {
    if (job.inputs.failOnDrift) {
      job.notes.warn(`The pull request's present labels could not be read: ${messageOf(thrown)}`);
    }
  }
  return labels.map((label) => label.toLowerCase());
}
