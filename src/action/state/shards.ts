import { join } from 'node:path';
import { InputError, messageOf } from '../../base/errors.ts';
import { hashOf } from '../../base/json.ts';
import { readReport } from '../../engine/results/merge-reports.ts';
import type { Report } from '../../types/report.ts';
import { downloadArtifact, isOurShard, REPORT_FILE } from '../github/artifact.ts';
import type { Job } from '../job.ts';
import { readArchive } from './state-archive.ts';

export interface ShardResult {
  report: Report;
  /** Its artifact, unpacked. */
  dir: string;
  attempt: number;
}

/** The latest result of each shard that this workflow run has made, over all its attempts. */
export async function collectShards(job: Job): Promise<[ShardResult, ...ShardResult[]]> {
  const { default: client } = await import('@actions/artifact');
  const { artifacts } = await client.listArtifacts().catch((cause: unknown) => {
    throw new Error(`The shards could not be listed: ${messageOf(cause)}. Re-run this job.`);
  });

  const shards: ShardResult[] = [];
  for (const { id, name } of artifacts.filter((artifact) => isOurShard(job, artifact.name))) {
    // Skipping one that cannot be read could let an earlier attempt's result stand for it.
    const dir = await downloadArtifact(job, id).catch((cause: unknown) => {
      throw new Error(`${name} could not be downloaded: ${messageOf(cause)}. Re-run this job.`);
    });
    const report = readReport(join(dir, REPORT_FILE));
    if (isWanted(job, report)) shards.push({ report, dir, attempt: readArchive(dir, []).attempt });
  }

  // Two results of one attempt both stay, so that the merge refuses them.
  const partOf = ({ report: { run } }: ShardResult): string =>
    hashOf([run.shard, run.overrides, run.filter, run.tags ?? []]);
  const isLatest = (shard: ShardResult): boolean =>
    !shards.some((other) => other.attempt > shard.attempt && partOf(other) === partOf(shard));
  const [first, ...others] = shards.filter(isLatest);
  if (first) return [first, ...others];
  throw new InputError(
    `This workflow run has no shard of ${job.spec} to merge. Make this job need the shards' job, give both the same config, working-directory and artifact-name, and see that the shards uploaded their artifacts.`,
  );
}

/** With several sets of shards in one run, the merge step's inputs choose one. */
function isWanted({ inputs: { agent, model, filter, tag } }: Job, { run }: Report): boolean {
  return (
    (agent === undefined || agent === run.agent) &&
    (filter === undefined || filter === run.filter) &&
    (tag === undefined || tag === run.tags?.[0]) &&
    (model === undefined || model === run.overrides.model)
  );
}
