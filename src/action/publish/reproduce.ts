import { resolve } from 'node:path';
import { displayPath } from '../../base/files.ts';
import { npxCommand, VERSION } from '../../base/version.ts';
import { DEFAULT_CONFIG } from '../../recording/store/state-layout.ts';
import type { Report } from '../../types/report.ts';
import type { Job } from '../job.ts';
import { ARCHIVED_STATE } from '../state/state-archive.ts';

/** Shell lines that, at the root of a clone, replay this run from its artifact with no key. */
export function reproduceCommands(job: Job, { run, drift }: Report, artifact: string): string[] {
  // Such a run stores no recordings.
  if (run.mode === 'live') return [];
  const { git, inputs } = job;
  const { id, repository, serverUrl } = job.run;
  const host = new URL(serverUrl).host;
  const repo = host === 'github.com' ? repository : `${host}/${repository}`;
  const folder = `agent-spec-runs/${id}-${job.run.attempt}/${artifact}`;
  const config = displayPath(resolve(job.cwd, inputs.config), job.cwd);
  const root = git?.root ?? job.workspace;
  const high = drift.filter(({ severity }) => severity === 'high');
  // A local run knows nothing of the label or the base branch, so accepted drift would fail there.
  const allAccepted = high.length > 0 && high.every(({ accepted }) => accepted);

  const flags = {
    config: config !== DEFAULT_CONFIG && config,
    filter: run.filter,
    agent: run.overrides.agent,
    model: run.overrides.model,
    shard: run.shard && `${run.shard.index}/${run.shard.count}`,
    'no-regression': inputs.noRegression,
    'fail-on-drift': run.failOnDrift && !allAccepted,
    mode: 'replay',
    dir: `${folder}/${ARCHIVED_STATE}`,
  };
  return [
    ...(git ? [`git fetch origin ${git.head} && git checkout --detach FETCH_HEAD`] : []),
    ...(job.cwd === root ? [] : [`cd ${quote(displayPath(job.cwd, root))}`]),
    `gh run download ${id} ${toArguments({ repo, name: artifact, dir: folder })}`,
    `${npxCommand(releaseOf(job.run.actionRef))} test ${toArguments(flags)}`,
  ];
}

/** The CLI must read what this very Action stored, and a tag such as v1 moves on. */
function releaseOf(ref: string | undefined): string {
  return !ref || /^v\d+$/.test(ref) ? `v${VERSION}` : ref;
}

function toArguments(flags: Record<string, string | boolean | null>): string {
  return Object.entries(flags)
    .flatMap(([name, value]) => {
      if (typeof value !== 'string') return value ? [`--${name}`] : [];
      return [`--${name}`, quote(value)];
    })
    .join(' ');
}

function quote(word: string): string {
  return /^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
