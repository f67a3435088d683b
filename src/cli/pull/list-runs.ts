import * as z from 'zod';
import { InputError } from '../../base/errors.ts';
import { parseJson } from '../../base/json.ts';
import type { Repository } from './repository.ts';

/** Other events of a branch, such as workflow_run, may have run a fork's code. */
const BRANCH_EVENTS = ['push', 'schedule', 'workflow_dispatch'];

const named = z.object({ full_name: z.string() });
const repositorySchema = z.object({ default_branch: z.string(), full_name: z.string() });
const pullSchema = z.object({ head: z.object({ ref: z.string(), repo: named.nullish() }) });
const runSchema = z.object({
  id: z.number(),
  event: z.string(),
  head_sha: z.string(),
  head_repository: named.nullish(),
});
const artifactSchema = z.object({ id: z.number(), name: z.string(), expired: z.boolean() });

type Run = z.output<typeof runSchema>;
type Artifact = z.output<typeof artifactSchema>;

/** The latest runs of a pull request, or of the default branch, newest first. A fork's are left out. */
export async function listRuns(
  repository: Repository,
  pr: number | undefined,
): Promise<{ subject: string; runs: Run[] }> {
  // GitHub's spelling of the name, which a remote may have in another case or from before a rename.
  const { default_branch, full_name } = await read(repository, '', repositorySchema);
  const head = pr ? (await read(repository, `/pulls/${pr}`, pullSchema)).head : null;
  if (head && head.repo?.full_name !== full_name) {
    throw new InputError(
      `Pull request ${pr} comes from a fork, whose run can upload recordings that no model made. Check its branch out, and record with your own key.`,
    );
  }
  const branch = head?.ref ?? default_branch;
  const { workflow_runs } = await read(
    repository,
    `/actions/runs?per_page=100&branch=${encodeURIComponent(branch)}`,
    z.object({ workflow_runs: z.array(runSchema) }),
  );
  const events = head ? ['pull_request'] : BRANCH_EVENTS;
  const runs = workflow_runs
    .filter((run) => events.includes(run.event) && run.head_repository?.full_name === full_name)
    .sort((a, b) => b.id - a.id);
  return { subject: head ? `pull request ${pr}` : branch, runs };
}

/** Oldest first. */
export async function listArtifacts(repository: Repository, run: Run): Promise<Artifact[]> {
  const schema = z.object({ artifacts: z.array(artifactSchema) });
  const all: Artifact[] = [];
  for (let page = 1; ; page++) {
    const path = `/actions/runs/${run.id}/artifacts?per_page=100&page=${page}`;
    const { artifacts } = await read(repository, path, schema);
    all.push(...artifacts);
    if (artifacts.length < 100) return all.sort((a, b) => a.id - b.id);
  }
}

async function read<T>(repository: Repository, path: string, schema: z.ZodType<T>): Promise<T> {
  const { data } = schema.safeParse(parseJson((await repository.get(path)).toString()));
  if (data) return data;
  throw new InputError(
    `The answer about ${repository.name} is not one of GitHub's API. Check GITHUB_API_URL, and any proxy.`,
  );
}
