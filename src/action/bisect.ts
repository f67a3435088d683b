import { displayPath } from '../base/files.ts';
import { messageOf } from '../base/errors.ts';
import { keptTrialsDir } from '../engine/bisect/kept-trials.ts';
import { bisectSpend, forecastLine } from '../report/wording/causes.ts';
import type { Report } from '../types/report.ts';
import { cancellation } from './check-suite.ts';
import { keyPrefix, restoreArchive, saveArchive } from './github/cache.ts';
import { isolate } from './isolate.ts';
import { log } from './log.ts';
import type { State } from './state/gather-state.ts';
import type { SpecJob } from './state/spec-paths.ts';
import { copyStateFiles, listStateFiles } from './state/state-files.ts';

interface Checked {
  report: Report;
  cancelled: boolean;
}

/**
 * Adds the causes to a report. Its trials have a cache entry of their own, so no test run can find
 * them. Whatever goes wrong here, the verdict stands.
 */
export async function withCauses(job: SpecJob, state: State, checked: Checked): Promise<Checked> {
  const { report } = checked;
  const { config, agent, model, concurrency, shard, noRegression, merge } = job.inputs;
  const fails = report.totals.failed + report.totals.inconclusive > 0;
  // Each shard searches for its own contracts, and a merge has no keys.
  if (!job.inputs.bisect || merge || checked.cancelled || !fails) return checked;
  const signal = cancellation();
  const where = { cwd: job.cwd, dir: state.dir, baselineFrom: state.baselineFrom };
  const options = { ...where, config, agent, model, concurrency, shard, noRegression, signal };
  const { trigger } = job.run;
  const folder = displayPath(keptTrialsDir(job.paths.layoutIn(state.dir)), state.dir);
  const prefix = keyPrefix('bisect', [job.leg, trigger.kind === 'pull-request' && trigger.number]);
  await job.notes.survive('The cached trials of bisect were not used', async () => {
    const cached = await restoreArchive(job, [prefix], [folder]);
    if (cached) copyStateFiles(cached.files, state.dir);
  });

  const { bisect } = await import('../engine/bisect/bisect.ts');
  const explained = await isolate(job, () =>
    bisect(report, {
      ...options,
      loaded: job.suite,
      onForecast: (forecast) => log(forecastLine(forecast)),
    }),
  ).catch((thrown: unknown) => {
    job.notes.warn(`Bisect could not run: ${messageOf(thrown)}`);
    return report;
  });
  if (bisectSpend(explained).liveCalls > 0) {
    await job.notes.survive(
      'The trials of bisect were not cached, so the next run pays again',
      () => saveArchive(job, prefix, { files: listStateFiles(state.dir, [folder]), replaced: {} }),
    );
  }
  return { report: explained, cancelled: signal.aborted };
}
