import { join } from 'node:path';
import { messageOf } from '../../base/errors.ts';
import { writeText } from '../../base/files.ts';
import { renderHtml } from '../../report/html.ts';
import type { Report } from '../../types/report.ts';
import type { Job } from '../job.ts';
import { type ArchivedLayer, writeArchive } from '../state/state-archive.ts';
import { specMark } from './artifact-name.ts';

export const REPORT_FILE = 'report.json';
const MOST_NAMESAKES = 50;

interface Packed {
  dir: string;
  paths: string[];
}

/** `state` is all that a replay of the run needs; its `replaced` names the run's new recordings. */
export async function packArtifact(
  job: Job,
  report: Report,
  state: ArchivedLayer,
): Promise<Packed> {
  const dir = job.scratch('report');
  const [json, html] = [join(dir, REPORT_FILE), join(dir, 'report.html')];
  await writeText(json, `${JSON.stringify(report, null, 2)}\n`);
  await writeText(html, renderHtml(report));
  return { dir, paths: [json, html, ...writeArchive(job, dir, state)] };
}

/** Gives the name that it got, since a name can be used only once in a workflow run. */
export async function uploadArtifact(job: Job, { dir, paths }: Packed): Promise<string> {
  const { default: client } = await import('@actions/artifact');
  const { attempt } = job.run;
  const { retentionDays, artifactName: chosen } = job.inputs;
  // Attempts may share a name, which `gh run download` could not tell apart.
  const first = artifactName(job) + (attempt > 1 && !chosen ? `-attempt-${attempt}` : '');
  for (let count = 1; ; count++) {
    const name = count === 1 ? first : `${first}-${count}`;
    try {
      await client.uploadArtifact(name, paths, dir, { retentionDays });
      return name;
    } catch (thrown) {
      if (!messageOf(thrown).includes('(409)') || count === MOST_NAMESAKES) throw thrown;
    }
  }
}

/** Gives the folder. Without `runId` the artifact is this run's, which needs no permission. */
export async function downloadArtifact(job: Job, id: number, runId?: number): Promise<string> {
  const { default: client } = await import('@actions/artifact');
  const { owner: repositoryOwner, repo: repositoryName } = job.run.repo;
  const { token } = job.inputs;
  const path = job.scratch('artifact');
  const findBy = runId
    ? { repositoryOwner, repositoryName, token, workflowRunId: runId }
    : undefined;
  await client.downloadArtifact(id, { path, findBy });
  return path;
}

/** How this job's artifact's name begins. */
export function artifactName(job: Job): string {
  const { artifactName: chosen, shard } = job.inputs;
  const slug = job.label.replace(/[^\w.]+/g, '-').slice(0, 80);
  const stem = chosen ?? `agent-spec-${slug}`.replace(/-+$/, '');
  if (shard) return `${stem}-shard-${shard.index}-of-${shard.count}-${specMark(job.spec)}`;
  return chosen ?? `${stem}-${specMark(job.spec)}`;
}

export function isOurShard(job: Job, name: string): boolean {
  const stem = new RegExp(`^(.*)-shard-\\d+-of-\\d+-${specMark(job.spec)}`).exec(name)?.[1];
  return stem !== undefined && stem === (job.inputs.artifactName ?? stem);
}
