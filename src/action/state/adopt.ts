import { artifactName, downloadArtifact } from '../github/artifact.ts';
import { isWholeRun } from '../github/artifact-name.ts';
import { type GitHub, withGitHub } from '../github/github-api.ts';
import { listSkippedCommits } from '../github/skipped-commits.ts';
import type { Job } from '../job.ts';
import { log } from '../log.ts';
import type { SpecJob } from './spec-paths.ts';
import { type StateArchive, readArchive } from './state-archive.ts';

interface Source {
  event: 'merge_group' | 'pull_request';
  head_sha: string;
  /** Where the commit comes from: a fork can run the very same one, with a workflow of its own. */
  repository: string | undefined;
}

/** The pull request that a push merged, or that a merge group holds. */
export interface MergedPull {
  labels: { name: string }[];
  head: { sha: string; repo?: { full_name: string } | null };
}

const NOT_ADOPTED = "The pull request's recordings were not adopted";

/**
 * On a push or in the merge queue, the recordings of the change's last run. They come from its
 * artifact, since a pull request's cache entries are hidden from every other ref.
 */
export function adoptRecordings(job: SpecJob): Promise<StateArchive | null> {
  return job.notes.survive(NOT_ADOPTED, async () => {
    const pull = await findMergedPull(job);
    return pull ? adoptFrom(job, pull, job.run.sha) : null;
  });
}

/** On a push, the same for earlier merges that had no run of their own, oldest first. */
export async function adoptEarlierRecordings(job: SpecJob): Promise<StateArchive[]> {
  const archives: StateArchive[] = [];
  if (job.run.event !== 'push' || job.run.trigger.kind !== 'branch') return archives;
  await job.notes.survive(NOT_ADOPTED, async () => {
    const commits = await listSkippedCommits(job);
    if (commits.length === 0) return;
    // A rebase merge brings several commits of one pull request.
    const seen = new Set([(await findMergedPull(job))?.head.sha]);
    for (const sha of commits) {
      const pull = await findMergedPull(job, sha);
      if (!pull || seen.has(pull.head.sha)) continue;
      seen.add(pull.head.sha);
      const archive = await adoptFrom(job, pull, sha);
      if (archive) archives.unshift(archive);
    }
  });
  return archives;
}

async function adoptFrom(
  job: SpecJob,
  pull: MergedPull,
  sha: string,
): Promise<StateArchive | null> {
  const { trigger, repository } = job.run;
  // The queue ran the merged code under this repository's own workflow, so its run comes first.
  const sources: Source[] =
    trigger.kind === 'queue' ? [] : [{ event: 'merge_group', head_sha: sha, repository }];
  if (pull.head.repo?.full_name === repository) sources.push(sourceOf(pull));
  // It may be another agent's or model's, or have recorded nothing.
  const found = await findArchive(job, sources, ({ replaced }) =>
    Object.keys(replaced).some((name) => name.startsWith(`${job.paths.cassettes}/`)),
  );
  if (found) log(`Adopting the recordings in the artifact ${found.name} of run ${found.runId}.`);
  return found;
}

export function sourceOf({ head }: MergedPull): Source {
  return { event: 'pull_request', head_sha: head.sha, repository: head.repo?.full_name };
}

export async function findMergedPull(job: Job, sha = job.run.sha): Promise<MergedPull | undefined> {
  const { trigger, event, repo } = job.run;
  const queued = trigger.kind === 'queue' ? trigger.number : null;
  if (queued === null && (event !== 'push' || trigger.kind !== 'branch')) return undefined;

  return withGitHub(job, 'pull-requests: read', async ({ rest }) => {
    if (queued !== null) return (await rest.pulls.get({ ...repo, pull_number: queued })).data;
    const { data } = await rest.repos.listPullRequestsAssociatedWithCommit({
      ...repo,
      commit_sha: sha,
    });
    // The API's version of 2026-03-10 has no merge_commit_sha.
    const merged = data.filter(({ merged_at }) => merged_at);
    return (
      merged.find(({ base }) => 'branch' in trigger && base.ref === trigger.branch) ?? merged[0]
    );
  });
}

/** The newest artifact of this spec that is wanted, from the first source that has one. */
export function findArchive(
  job: SpecJob,
  sources: Source[],
  isWanted: (archive: StateArchive) => boolean,
): Promise<(StateArchive & { name: string }) | null> {
  return withGitHub(job, 'actions: read', async (github) => {
    for (const source of sources) {
      for (const runId of await listRuns(job, github, source)) {
        for (const { id, name } of await listArtifacts(job, github, runId)) {
          const archive = readArchive(await downloadArtifact(job, id, runId), [
            job.paths.cassettes,
          ]);
          if (archive.spec === job.spec && isWanted(archive)) return { ...archive, name };
        }
      }
    }
    return null;
  });
}

/** Newest first. */
async function listRuns(
  { run }: Job,
  github: GitHub,
  { repository, ...source }: Source,
): Promise<number[]> {
  const query = { ...run.repo, ...source, per_page: 100 };
  const { data } = await github.rest.actions.listWorkflowRunsForRepo(query);
  const ours = data.workflow_runs.filter(
    (listed) => listed.head_repository?.full_name === repository,
  );
  return ours.map(({ id }) => id).sort((a, b) => b - a);
}

/** This leg's first, then the newest. */
async function listArtifacts(
  job: SpecJob,
  github: GitHub,
  runId: number,
): Promise<{ id: number; name: string }[]> {
  const artifacts = await github.paginate(github.rest.actions.listWorkflowRunArtifacts, {
    ...job.run.repo,
    run_id: runId,
    per_page: 100,
  });
  const sameLeg = ({ name }: { name: string }): number =>
    Number(name.startsWith(artifactName(job)));
  return artifacts
    .filter(({ name, expired }) => !expired && isWholeRun(name, job.spec, job.inputs.artifactName))
    .sort((a, b) => sameLeg(b) - sameLeg(a) || b.id - a.id);
}
