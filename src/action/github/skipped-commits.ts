import type { Job } from '../job.ts';
import { withGitHub } from './github-api.ts';

const MOST_COMMITS = 30;

/**
 * The branch's commits before this push's own, newest first, back to the last one that this
 * workflow ran on to the end. A merge queue pushes several merges at once, and a run that waits in
 * a concurrency group is cancelled by the next.
 */
export async function listSkippedCommits(job: Job): Promise<string[]> {
  const { repo, sha, id } = job.run;
  const { data: commits } = await withGitHub(job, 'contents: read', ({ rest }) =>
    rest.repos.listCommits({ ...repo, sha, per_page: 100 }),
  );
  const firstParents = new Map(commits.map((commit) => [commit.sha, commit.parents[0]?.sha]));

  return withGitHub(job, 'actions: read', async ({ rest: { actions } }) => {
    const { workflow_id } = (await actions.getWorkflowRun({ ...repo, run_id: id })).data;
    const skipped: string[] = [];
    let commit = firstParents.get(sha);
    while (commit && skipped.length < MOST_COMMITS) {
      const query = { ...repo, workflow_id, event: 'push', head_sha: commit };
      const { workflow_runs: runs } = (await actions.listWorkflowRuns(query)).data;
      if (runs.some(({ conclusion }) => conclusion === 'success' || conclusion === 'failure'))
        break;
      skipped.push(commit);
      commit = firstParents.get(commit);
    }
    return skipped;
  });
}
