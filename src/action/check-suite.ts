import { InputError } from '../base/errors.ts';
import { displayPath } from '../base/files.ts';
import { formatDuration } from '../base/format.ts';
import { FAILURES_FILE } from '../baseline/base-failures.ts';
import { withVerdict } from '../engine/results/assemble-report.ts';
import { mergeReports } from '../engine/results/merge-reports.ts';
import { runEngine } from '../engine/run-suite.ts';
import { renderContractLine } from '../report/terminal.ts';
import type { Progress } from '../types/progress.ts';
import type { Report, SuiteChange } from '../types/report.ts';
import { ACCEPT_LABEL, presentLabels } from './github/acceptance.ts';
import { revisionOf } from './github/revision.ts';
import { isolate } from './isolate.ts';
import { log } from './log.ts';
import { acceptsEveryDrop, coveredDrops, type Drops, keepDrops } from './state/accepted-drops.ts';
import type { State } from './state/gather-state.ts';
import type { ShardResult } from './state/shards.ts';
import type { SpecJob } from './state/spec-paths.ts';

const REDRAWN =
  'The recordings of the earlier attempt could not be read from the cache, and new trials cannot take their place. Re-run the job when the cache is back, or push a commit.';

interface Check {
  state: State;
  shards: readonly ShardResult[] | null;
  update: boolean;
}

/** Runs the contracts, or joins the shards that ran them. */
export async function checkSuite(
  job: SpecJob,
  check: Check,
): Promise<{ report: Report; cancelled: boolean; drops: Drops | undefined }> {
  const { state, shards, update } = check;
  const { config, filter, agent, model, mode, concurrency, shard, noRegression, failOnDrift } =
    job.inputs;
  const { trigger } = job.run;
  const labels = shard || noRegression ? [] : await presentLabels(job);
  const covered = shard ? null : await coveredDrops(job, labels);
  const options = {
    cwd: job.cwd,
    dir: state.dir,
    write: 'always' as const,
    baselineFrom: state.baselineFrom,
    revision: shard || state.unread.length > 0 ? undefined : revisionOf(job, update),
    acceptDrift: labels.includes(ACCEPT_LABEL),
    acceptDrop: acceptsEveryDrop(job, update),
    acceptedDrops: covered ?? [],
    unattended: true,
    fromFork: trigger.kind === 'pull-request' && trigger.fromFork,
    update,
    noRegression,
    failOnDrift,
  };
  const signal = cancellation();
  const choices = { config, filter, tag: job.inputs.tag, agent, model, mode, concurrency, shard };

  const reports = shards?.map((result) => result.report);
  const report = await isolate(job, () =>
    reports
      ? mergeReports(reports, options)
      : runEngine({ ...choices, ...options, loaded: job.suite, signal, onProgress: logProgress }),
  ).catch((thrown: unknown) => {
    throw thrown instanceof InputError ? withRepositoryPaths(job, check, thrown) : thrown;
  });
  const drops = signal.aborted ? undefined : await keepDrops(job, report, covered);
  return { report: amend(job, check, report), cancelled: signal.aborted, drops };
}

/** A cancelled step has a few seconds before the runner kills it, enough to cache what it has paid for. */
export function cancellation(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => controller.abort());
  return controller.signal;
}

function logProgress(event: Progress): void {
  if (event.kind === 'contract') log(renderContractLine(event.contract, { color: false }));
  if (event.kind === 'waiting') log(`Waiting ${formatDuration(event.ms)}: ${event.reason}`);
}

/** Adds what only the Action knows. */
function amend({ inputs, paths }: SpecJob, { state, update }: Check, report: Report): Report {
  const brought = report.contracts
    .filter((contract) => state.brought.has(paths.cassetteOf(contract)))
    .filter((contract) => state.checkout.has(paths.cassetteOf(contract)))
    .map(({ name }): SuiteChange => ({ contract: name, kind: 'cassette' }));
  // The report also says `missing` when every contract that ran is new or has a new input.
  const hasNone =
    report.baseline === 'missing' &&
    [...state.compared.keys()].every((name) => name.endsWith(`/${FAILURES_FILE}`));
  // The run that makes the first baseline cannot have one.
  const lacking = inputs.requireBaseline && hasNone && !update && state.unread.length === 0;
  const reason =
    'There is no baseline to compare with, and require-baseline is set. Run the workflow with update-baseline on the base branch.';
  const redrawn = state.lacksEarlierTrials && !update && report.totals.liveCalls > 0;
  return withVerdict({
    ...report,
    changes: [...report.changes, ...brought],
    unchecked: [
      ...report.unchecked,
      ...state.unread,
      ...(lacking ? [reason] : []),
      ...(redrawn ? [REDRAWN] : []),
    ],
  });
}

/** Points errors at the repository's files, since the engine read temporary copies of them. */
function withRepositoryPaths(job: SpecJob, { state }: Check, error: InputError): InputError {
  const shown = (dir: string): string => `${displayPath(dir, job.cwd)}/`;
  const problems = error.problems.map((problem) => {
    const { file = '', message } = problem;
    const copy = [state.dir, state.baselineFrom].find((dir) => dir && file.startsWith(shown(dir)));
    if (!copy) return problem;
    return {
      ...problem,
      file: shown(job.paths.stateDir) + file.slice(shown(copy).length),
      message: copy === state.baselineFrom ? `on the base branch, ${message}` : message,
    };
  });
  return new InputError(problems, { cause: error });
}
