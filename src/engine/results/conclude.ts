import { asBlocked, InputError } from '../../base/errors.ts';
import { noteFailures, withBaseFailures } from '../../baseline/base-failures.ts';
import { type Baseline, readBaseline } from '../../baseline/baseline-file.ts';
import { compareWithBaseline } from '../../baseline/compare.ts';
import { mostSevereFirst } from '../../baseline/findings.ts';
import { type Renames, withRenames } from '../../baseline/renames.ts';
import { type NextEntry, updateBaseline } from '../../baseline/update-baseline.ts';
import { type StateLayout, stateLayout } from '../../recording/store/state-layout.ts';
import type { Report, RunFacts } from '../../types/report.ts';
import { compareSuite, unconfirmedFalls } from '../baseline-gate/compare-suite.ts';
import { nextEntries } from '../baseline-gate/next-entry.ts';
import { type Policy, policyOf, type PolicyOptions } from '../baseline-gate/policy.ts';
import type { EngineOptions } from '../options.ts';
import { retireOldCassettes } from './accept-recordings.ts';
import { withVerdict } from './assemble-report.ts';

export type BaselineOptions = Pick<
  EngineOptions,
  | 'cwd'
  | 'dir'
  | 'update'
  | 'noRegression'
  | 'failOnDrift'
  | 'baselineFrom'
  | 'revision'
  | 'acceptDrift'
> &
  PolicyOptions;

export interface Baselines {
  /** What the run is compared with; null when it is not to be. */
  accepted: Baseline | null;
  /** What a pull request would have accepted in its place. */
  proposed: Baseline | undefined;
  /** For `gate: baseline`; null when the run is neither compared nor to update. */
  policy: Policy | null;
  renames: Renames;
  /** Where an update is written. */
  layout: StateLayout;
  /** Marks what already fails on the base branch. */
  blame(report: Report): Report;
  update(report: Report, next: NextEntry): Promise<Report['updated']>;
}

export function openBaselines(
  run: Pick<RunFacts, 'spec' | 'overrides'>,
  options: BaselineOptions,
  renamesOf: (baseline: Baseline) => Renames,
): Baselines {
  if (options.update && run.overrides.model !== null) {
    throw new InputError(
      `The baseline belongs to the spec's own model, so a run with "${run.overrides.model}" cannot update it. To switch, set agentConfig.model in the spec and update then.`,
    );
  }
  const { cwd = process.cwd(), baselineFrom, revision } = options;
  const layoutOf = (dir: string | undefined): StateLayout =>
    stateLayout({ config: run.spec, cwd, dir }, run.overrides);
  const layout = layoutOf(options.dir);
  const update: Baselines['update'] = async (report, next) => {
    const updated = await updateBaseline(layout.baselineDir, report, next);
    await retireOldCassettes(layout, report);
    if (revision) await noteFailures(layout.baselineDir, report, revision);
    return updated;
  };
  const blame: Baselines['blame'] = (report) =>
    revision && baselineFrom
      ? withBaseFailures(report, layoutOf(baselineFrom).baselineDir, revision)
      : report;
  const none = { accepted: null, proposed: undefined, layout, blame, update };
  if (options.noRegression && !options.update) return { ...none, policy: null, renames: new Map() };

  const from = options.noRegression ? undefined : baselineFrom;
  const stored = readBaseline(layoutOf(from ?? options.dir).baselineDir);
  const renames = renamesOf(stored);
  const accepted = withRenames(stored, renames);
  const proposed =
    from === undefined ? undefined : withRenames(readBaseline(layout.baselineDir), renames);
  const policy = policyOf(accepted, proposed, options);
  // An update must not lower a history unasked, so its gate compares all the same.
  return { ...none, policy, renames, ...(!options.noRegression && { accepted, proposed }) };
}

/** Compares a whole suite's trials with the baseline, and accepts them if asked to. */
export async function conclude(
  gathered: Report,
  baselines: Baselines,
  { update = false, acceptDrift = false, acceptDrop, acceptedDrops }: BaselineOptions,
): Promise<Report> {
  const { accepted, proposed, policy } = baselines;
  const cutShort = gathered.unchecked.length > 0;
  const acceptAll = acceptDrift || (update && !cutShort);
  const gated = policy ? compareSuite(gathered, policy) : gathered;
  const compared = accepted ? compareWithBaseline(gated, accepted, { proposed, acceptAll }) : gated;
  const drift = [...compared.drift, ...unconfirmedFalls(compared)].sort(mostSevereFirst);
  const report = withVerdict(baselines.blame({ ...compared, drift }));
  if (!update) return report;
  const notUpdated = (why: string): Report =>
    withVerdict({
      ...report,
      unchecked: [...report.unchecked, `The baseline was not updated: ${why}`],
    });
  if (cutShort) return notUpdated('the run was cut short.');
  try {
    const acceptedAt = acceptDrop || acceptedDrops?.length ? report.run.startedAt : undefined;
    return { ...report, updated: await baselines.update(report, nextEntries(report, acceptedAt)) };
  } catch (thrown) {
    return notUpdated(asBlocked(thrown).reason);
  }
}
