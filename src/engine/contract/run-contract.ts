import type { BaselineEntry } from '../../baseline/baseline-file.ts';
import { streakDiffers } from '../../baseline/streak.ts';
import { readCassette, type RecordedTrial } from '../../recording/format/cassette-file.ts';
import { cassettePath } from '../../recording/store/state-layout.ts';
import { wilsonInterval } from '../../stats/wilson-interval.ts';
import type { ContractReport, Divergence, TrialReport } from '../../types/report.ts';
import { addSpend, openingSpend, spendOf } from '../results/spend.ts';
import type { RunContext } from '../suite/run-context.ts';
import type { Selected } from '../suite/select-contracts.ts';
import type { Cast } from '../suite/trial-agents.ts';
import { runTrial } from '../trial/run-trial.ts';
import { type Sample, sampleTrials, type TrialResult } from './sample-trials.ts';
import { openTrialStore } from './trial-store.ts';

export interface ContractPlan extends Selected {
  cast: Cast;
  accepted: BaselineEntry | undefined;
}

/** The report of a contract that has run no trial. */
export function unrunContract(
  run: RunContext,
  { contract, position, hashes }: Selected,
  verdict: ContractReport['verdict'],
  reason: string | null = null,
): ContractReport {
  const { name, id, file, line, gate, quarantine } = contract;
  return {
    name,
    id,
    file,
    line,
    position,
    verdict,
    reason: reason && run.redactor.mask(reason),
    quarantined: quarantine && verdict !== 'skipped',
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

export async function runContract(run: RunContext, plan: ContractPlan): Promise<ContractReport> {
  const { mode, suite } = run;
  const path = cassettePath(run.layout, plan.contract.id);
  // Read in record mode too, so that a damaged file is named before anything is paid for.
  const stored = mode === 'live' ? [] : (readCassette(path)?.trials ?? []);
  const isExpired = ({ recordedAt }: { recordedAt: string }): boolean =>
    Date.now() - Date.parse(recordedAt) > (suite.cassettes.maxAgeMs ?? Infinity);

  if (mode === 'record') return sampleContract(run, plan, 'afresh');
  if (mode === 'auto' && stored.some(isExpired)) {
    const renewed = await sampleContract(run, plan, 'afresh');
    if (renewed.verdict !== 'stale' || renewed.spend.liveCalls > 0) return renewed;
  }
  const report = await sampleContract(run, plan, stored);
  if (report.trials.some(({ recording }) => recording && isExpired(recording))) {
    report.warnings.push(
      'Its recordings are older than cassettes.maxAge, and were replayed all the same. Run in auto mode with a key to renew them.',
    );
  }
  return report;
}

async function sampleContract(
  run: RunContext,
  plan: ContractPlan,
  from: readonly RecordedTrial[] | 'afresh',
): Promise<ContractReport> {
  const { contract, cast, accepted, hashes } = plan;
  const { pricing } = run.suite;
  const recorded = new Map(from === 'afresh' ? [] : from.map((trial) => [trial.index, trial]));
  const store = openTrialStore(run, contract, from === 'afresh' ? null : recorded);
  let spend = openingSpend(pricing);
  let judgeSpend = spend;
  const divergences: Divergence[] = [];
  const warnings = new Set<string>();

  async function runAndStore(index: number, mayGoLive: boolean): Promise<TrialResult> {
    const trial = await run.slot(() =>
      runTrial(run, { contract, cast, index, mayGoLive, recorded: recorded.get(index) }),
    );
    const { result, recording, miss } = trial;
    spend = addSpend(spend, spendOf(trial.exchanges, pricing));
    judgeSpend = addSpend(judgeSpend, spendOf(trial.judgeExchanges, pricing));
    if (miss) divergences.push({ trial: index, ...miss });
    for (const warning of trial.warnings) warnings.add(warning);
    if (result.kind === 'judged') {
      run.onProgress({ kind: 'trial', contract: contract.name, source: result.trial.source });
    }
    return recording ? store(recording, result) : result;
  }

  const sample = await sampleTrials({
    gate: contract.gate,
    hasAlways: contract.always.length > 0,
    recorded: [...recorded.keys()],
    runTrial: runAndStore,
    wantsFullSample: (trials) => streakDiffers(accepted, hashes.input, trials),
  });
  return {
    ...unrunContract(run, plan, sample.verdict, sample.reason),
    ...passRateOf(sample.trials),
    stoppedEarly: sample.stoppedEarly,
    divergence: firstDivergence(divergences, sample),
    trials: sample.trials,
    spend,
    judgeSpend,
    warnings: [...warnings].sort(),
  };
}

function passRateOf(trials: readonly TrialReport[]): Pick<ContractReport, 'passRate' | 'interval'> {
  const passes = trials.filter(({ passed }) => passed).length;
  return {
    passRate: trials.length === 0 ? 0 : passes / trials.length,
    interval: wilsonInterval(passes, trials.length),
  };
}

/** Where a verdict stood without a trial, that trial's miss explains nothing. */
function firstDivergence(divergences: Divergence[], { reason, trials }: Sample): Divergence | null {
  const counted = new Set(trials.map(({ index }) => index));
  return (
    divergences
      .filter(({ trial }) => reason !== null || counted.has(trial))
      .sort((a, b) => a.trial - b.trial)[0] ?? null
  );
}
