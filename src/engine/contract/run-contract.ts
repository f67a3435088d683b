import type { BaselineEntry } from '../../baseline/baseline-file.ts';
import { wasChecked } from '../../baseline/entry.ts';
import { streakDiffers } from '../../baseline/streak.ts';
import { describeRule, listAssertions } from '../../checks/registry.ts';
import { unlessUserWasSilent } from '../../checks/silent-user.ts';
import { unlessNeverFired } from '../../checks/unfired.ts';
import { AGENT_TRACK } from '../../recording/store/recording-store.ts';
import { tallyOf } from '../../stats/mean-rate.ts';
import { wilsonInterval } from '../../stats/wilson-interval.ts';
import type { Blocked } from '../../types/outcome.ts';
import type { ContractReport, TrialReport } from '../../types/report.ts';
import type { SuiteGate } from '../baseline-gate/suite-gate.ts';
import { DiffWatch } from '../diff/diff-watch.ts';
import type { EditLog } from '../edits/edit-log.ts';
import { ReplayWatch } from '../replay-drift/replay-watch.ts';
import { openingSpend } from '../results/spend.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { Selected } from '../suite/select-contracts.ts';
import type { TrialAgents } from '../suite/trial-agents.ts';
import { type Draw, Keeper } from '../trial/keeper.ts';
import { play } from '../trial/play.ts';
import { runTrial } from '../trial/run-trial.ts';
import { Tracks } from '../trial/tracks.ts';
import { runFixedTrials } from './fixed-trials.ts';
import { type Sample, sampleTrials, type Sampling } from './sample-trials.ts';
import { TrafficTally } from './traffic-tally.ts';

export interface ContractPlan extends Selected {
  agents: TrialAgents;
  suiteGate: SuiteGate;
  edits: EditLog;
  accepted: BaselineEntry | undefined;
}

/** Runs a contract's trials until its gate decides. `mayRenew` is for recordings past `maxAge`. */
export async function runContract(
  run: RunContext,
  plan: ContractPlan,
  mayRenew = run.mode === 'auto' && !run.fixedTrials,
): Promise<ContractReport> {
  const { contract, agents, accepted, hashes } = plan;
  // Read in record mode too, so that a damaged file is named before anything is paid for.
  const stored = run.store.read(contract.id);
  const isExpired = ({ recordedAt }: { recordedAt: string }): boolean =>
    Date.now() - Date.parse(recordedAt) > (run.suite.cassettes.maxAgeMs ?? Infinity);
  const renewing = mayRenew && stored.some(isExpired);
  const draw: Draw =
    renewing || run.mode === 'record'
      ? { kind: 'again', inPlaceOf: renewing ? 'all' : 'same' }
      : { kind: 'replay', accepted, allows: (recording) => !mayRenew || !isExpired(recording) };
  const keeper = new Keeper(run, contract, stored, draw);

  // A renamed contract's trials lie under its old name, and all replay as they did there.
  const isRenamed = draw.kind === 'replay' && accepted && accepted.contract !== contract.name;
  const inherited = isRenamed ? accepted.trials.flatMap((it, at) => (it.recording ? at : [])) : [];

  const services = run.setting.services?.forContract(contract, () => [
    ...stored,
    ...run.store.others(contract.id),
    // A write that was recorded under a former name or another model must not be sent again.
    ...[...run.store.lenders(contract.id)].flatMap(({ recordings }) => recordings),
  ]);
  const tally = new TrafficTally(run.suite.pricing, services);
  const watch = new ReplayWatch(run);
  const trialPlan = { contract, agents, keeper, services, watch };
  const noteEdits = plan.edits.watch(contract, accepted, stored);
  const diffs = new DiffWatch(run, contract.id, accepted, stored);
  const sampling: Sampling = {
    gate: contract.gate,
    hasAlways: contract.always.length > 0,
    recorded: [...new Set([...keeper.recorded.keys(), ...inherited])],
    wantsFullSample: (trials) => streakDiffers(accepted, hashes.input, trials),
    async runTrial(index, mayGoLive) {
      const trial = await run.slot(runTrial, run, { ...trialPlan, index, mayGoLive });
      if (trial) tally.add(index, trial.tracks);
      for (const { call } of trial?.tracks.played.get(AGENT_TRACK)?.exchanges ?? [])
        if (call.kind === 'model') run.onModelCall?.(contract.id, call.model);
      if (trial) noteEdits(index, trial);
      if (trial) diffs.note(index, trial);
      if (trial?.outcome.kind === 'done') {
        const { source } = trial.outcome.value;
        run.onProgress({ kind: 'trial', contract: contract.name, source });
      }
      return trial?.outcome ?? null;
    },
  };
  const reportOf = (sample: Sample): ContractReport => {
    const { trials, verdict, reason, stoppedEarly } = sample;
    const { passes } = tallyOf(trials);
    const report = unlessNeverFired({
      ...unrunContract(run, plan, reason, verdict === 'stale' ? verdict : 'error'),
      verdict,
      passRate: trials.length === 0 ? 0 : passes / trials.length,
      interval: wilsonInterval(passes, trials.length),
      stoppedEarly,
      assertions: listAssertions(contract).map(({ rule, ...where }) => ({
        assertion: run.redactor.mask(describeRule(rule)),
        ...where,
      })),
      trials,
      ...tally.report(sample),
      ...diffs.report(trials),
    });
    return unlessUserWasSilent(contract, report);
  };

  const fixed = run.fixedTrials && (await runFixedTrials(sampling, run.fixedTrials));
  const report = fixed
    ? { ...reportOf(fixed), gate: fixed.gate }
    : ((await plan.suiteGate.run(plan, sampling, reportOf)) ??
      reportOf(await sampleTrials(sampling)));
  const { trials, verdict } = report;
  await keeper.settle(wasChecked(report));
  // With no key, old recordings are better than none.
  const couldNotRenew = renewing && verdict === 'stale' && report.spend.liveCalls === 0;
  if (couldNotRenew) return runContract(run, plan, false);
  await watch.finish(
    report,
    accepted?.hashes.input === hashes.input ? accepted : undefined,
    (index, again) =>
      run.slot(
        play,
        run,
        { ...trialPlan, watch: again, index, mayGoLive: false },
        new Tracks(run, keeper, index),
      ),
  );
  const replayedExpired = ({ recording }: TrialReport): boolean =>
    draw.kind === 'replay' && recording !== null && isExpired(recording);
  if (trials.some(replayedExpired)) {
    report.warnings.push(
      'Its recordings are older than cassettes.maxAge, and were replayed all the same. Run in auto mode with a key to renew them.',
    );
  }
  return report;
}

const UPDATE_ADVICE = ' This spec has `write: on-update`, so only --update writes cassettes.';

/** The report of a contract that has run no trial: it is skipped, or else blocked for this reason. */
export function unrunContract(
  run: RunContext,
  { contract, position, hashes }: Selected,
  reason: string | null,
  verdict: Blocked['kind'] = 'error',
): ContractReport {
  const { name, id, file, line, gate, skip, quarantine } = contract;
  const needsUpdate = verdict === 'stale' && run.suite.cassettes.write === 'on-update';
  return {
    name,
    id,
    file,
    line,
    position,
    verdict: skip ? 'skipped' : verdict,
    reason: skip ? null : reason && run.redactor.mask(reason + (needsUpdate ? UPDATE_ADVICE : '')),
    quarantined: quarantine && !skip,
    regression: false,
    gate,
    passRate: 0,
    interval: [0, 1],
    stoppedEarly: false,
    divergence: null,
    trials: [],
    spend: openingSpend(run.suite.pricing),
    judgeSpend: openingSpend(run.suite.pricing),
    warnings: [],
    hashes,
    baseline: null,
  };
}
