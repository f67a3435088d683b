import { asBlocked, InputError } from '../../base/errors.ts';
import { type Baseline, readBaseline } from '../../baseline/baseline-file.ts';
import { compareWithBaseline } from '../../baseline/compare.ts';
import { updateBaseline } from '../../baseline/update-baseline.ts';
import { stateLayout } from '../../recording/store/state-layout.ts';
import type { Report, RunFacts } from '../../types/report.ts';
import type { EngineOptions } from '../options.ts';
import { withVerdict } from './assemble-report.ts';

export type BaselineOptions = Pick<
  EngineOptions,
  'cwd' | 'dir' | 'update' | 'noRegression' | 'failOnDrift' | 'baselineFrom' | 'acceptDrift'
>;

export interface Baselines {
  /** What the run is compared with; null when it is not to be. */
  accepted: Baseline | null;
  /** What a pull request would have accepted in its place. */
  proposed: Baseline | undefined;
  /** Where an update is written. */
  dir: string;
}

export function openBaselines(
  run: Pick<RunFacts, 'spec' | 'overrides'>,
  options: BaselineOptions,
): Baselines {
  if (options.update && run.overrides.model !== null) {
    throw new InputError(
      `The baseline belongs to the spec's own model, so a run with "${run.overrides.model}" cannot update it. To switch, set agentConfig.model in the spec and update then.`,
    );
  }
  const { cwd = process.cwd(), baselineFrom } = options;
  const folder = (dir: string | undefined): string =>
    stateLayout({ config: run.spec, cwd, dir }, run.overrides).baselineDir;
  const dir = folder(options.dir);
  if (options.noRegression) return { accepted: null, proposed: undefined, dir };
  return baselineFrom === undefined
    ? { accepted: readBaseline(dir), proposed: undefined, dir }
    : { accepted: readBaseline(folder(baselineFrom)), proposed: readBaseline(dir), dir };
}

/** Compares a whole suite's trials with the baseline, and accepts them if asked to. */
export async function conclude(
  gathered: Report,
  { accepted, proposed, dir }: Baselines,
  { update = false, acceptDrift = false }: BaselineOptions,
): Promise<Report> {
  const cutShort = gathered.unchecked.length > 0;
  const acceptAll = acceptDrift || (update && !cutShort);
  const report = withVerdict(
    accepted ? compareWithBaseline(gathered, accepted, { proposed, acceptAll }) : gathered,
  );
  if (!update) return report;
  const notUpdated = (why: string): Report =>
    withVerdict({
      ...report,
      unchecked: [...report.unchecked, `The baseline was not updated: ${why}`],
    });
  if (cutShort) return notUpdated('the run was cut short.');
  try {
    return { ...report, updated: await updateBaseline(dir, report) };
  } catch (thrown) {
    return notUpdated(asBlocked(thrown).reason);
  }
}
