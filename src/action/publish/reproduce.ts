import { resolve } from 'node:path';
import { displayPath } from '../../base/files.ts';
import { npxCommand, VERSION } from '../../base/version.ts';
import { DEFAULT_CONFIG } from '../../recording/store/state-layout.ts';
import type { Accepting } from '../../report/wording/accepting.ts';
import type { Report } from '../../types/report.ts';
import { ACCEPT_LABEL } from '../github/acceptance.ts';
import type { Job } from '../job.ts';
import { DROP_LABEL } from '../state/accepted-drops.ts';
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
  const high = drift.filter(({ severity }) => severity === 'high');
  // A local run knows nothing of the label or the base branch, so accepted drift would fail there.
  const allAccepted = high.length > 0 && high.every(({ accepted }) => accepted);

  const flags = {
    config: configFlag(job),
    filter: run.filter,
    tag: run.tags?.[0] ?? null,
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
    ...enterFolder(job),
    `gh run download ${id} ${toArguments({ repo, name: artifact, dir: folder })}`,
    `${npxCommand(releaseOf(job.run.actionRef))} test ${toArguments(flags)}`,
  ];
}

/** On a pull request, a way to accept this run that calls no model: the command starts at the root of a clone. */
export function acceptingOf(
  job: Job,
  report: Report,
  artifact: string | null,
): Accepting | undefined {
  const { trigger, actionRef } = job.run;
  if (trigger.kind !== 'pull-request') return undefined;
  const { filter, tags, overrides, mode } = report.run;
  // A laptop lacks a baseline that lives in the cache, and without it would run other trials.
  const lacksBaseline = job.inputs.storage === 'cache';
  if (lacksBaseline || trigger.fromFork || artifact === null || mode === 'live') {
    return { labels: { drift: ACCEPT_LABEL, drop: DROP_LABEL } };
  }
  const cli = npxCommand(releaseOf(actionRef));
  const suite = { config: configFlag(job), agent: overrides.agent };
  const named = job.inputs.artifactName !== undefined && artifact;
  const commands = [
    ...enterFolder(job),
    `${cli} pull ${toArguments({ pr: String(trigger.number), artifact: named, ...suite })}`,
    `${cli} test ${toArguments({ ...suite, filter, tag: tags?.[0] ?? null, update: true })}`,
  ];
  return { command: commands.join(' && ') };
}

function configFlag({ cwd, inputs }: Job): string | false {
  const config = displayPath(resolve(cwd, inputs.config), cwd);
  return config !== DEFAULT_CONFIG && config;
}

function enterFolder({ cwd, git, workspace }: Job): string[] {
  const root = git?.root ?? workspace;
  return cwd === root ? [] : [`cd ${quote(displayPath(cwd, root))}`];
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
