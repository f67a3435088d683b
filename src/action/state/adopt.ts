import { artifactName, downloadArtifact, mayBeOurs } from '../github/artifact.ts';
import { type GitHub, withGitHub } from '../github/github-api.ts';
import type { Job } from '../job.ts';
import { log } from '../log.ts';
import type { SpecJob } from './spec-paths.ts';
import { type StateArchive, readArchive } from './state-archive.ts';

interface Source {
  event: 'merge_group' | 'pull_request';
  head_sha: string;
}

/**
 * On a push or in the merge queue, the recordings of the change's last run. They come from its
 * artifact, since a pull request's cache entries are hidden from every other ref.
 */
export function adoptRecordings(job: SpecJob): Promise<StateArchive | null> {
  return job.notes.survive("The pull request's recordings were not adopted", async () => {
    const sources = await findSources(job);
    if (sources.length === 0) return null;
    return withGitHub(job, 'actions: read', async (github) => {
      for (const source of sources) {
        for (const runId of await listRuns(job, github, source)) {
          const archive = await fetchArchive(job, github, runId);
          if (archive) return archive;
        }
      }
      return null;
    });
  });
}

async function findSources(job: Job): Promise<Source[]> {
  const { trigger, event, repo, repository, sha } = job.run;
  const queued = trigger.kind === 'queue' ? trigger.number : null;
  if (queued === null && (event !== 'push' || trigger.kind !== 'branch')) return [];

  const pull = await withGitHub(job, 'pull-requests: read', async ({ rest }) => {
    if (queued !== null) return (await rest.pulls.get({ ...repo, pull_number: queued })).data;
    const { data } = await rest.repos.listPullRequestsAssociatedWithCommit({
      ...repo,
      commit_sha: sha,
    });
    return data.find(({ merged_at, merge_commit_sha }) => merged_at && merge_commit_sha === sha);
  });
  if (!pull) return [];
  // The queue ran the merged code under this repository's own workflow, so its run comes first.
  const sources: Source[] = queued === null ? [{ event: 'merge_group', head_sha: sha }] : [];
  if (pull.head.repo?.full_name === repository) {
    sources.push({ event: 'pull_request', head_sha: pull.head.sha });
  }
  return sources;
}

/** Newest first. */
async function listRuns({ run }: Job, github: GitHub, source: Source): Promise<number[]> {
  const query = { ...run.repo, ...source, per_page: 100 };
  const { data } = await github.rest.actions.listWorkflowRunsForRepo(query);
  // A fork can run the very same commit, with a workflow of its own.
  const ours = data.workflow_runs.filter(
    (listed) => listed.head_repository?.full_name === run.repository,
  );
  return ours.map(({ id }) => id).sort((a, b) => b - a);
}

async function fetchArchive(
  job: SpecJob,
  github: GitHub,
  runId: number,
): Promise<StateArchive | null> {
  const artifacts = await github.paginate(github.rest.actions.listWorkflowRunArtifacts, {
    ...job.run.repo,
    run_id: runId,
    per_page: 100,
  });
  const sameLeg = ({ name }: { name: string }): number =>
    Number(name.startsWith(artifactName(job)));
  const candidates = artifacts
    .filter(({ name, expired }) => !expired && mayBeOurs(job, name))
    .sort((a, b) => sameLeg(b) - sameLeg(a) || b.id - a.id);
  for (const { id, name } of candidates) {
    const archive = readArchive(await downloadArtifact(job, id, runId), [job.paths.cassettes]);
    // It may be another spec's, agent's or model's, or have recorded nothing.
    if (archive.spec !== job.spec || !Object.keys(archive.replaced).some(job.paths.uses)) continue;
    log(`Adopting the recordings in the artifact ${name} of run ${runId}.`);
    return archive;
  }
  return null;
}
