import { groupBy, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import { brokeAlways, wasChecked } from '../../baseline/entry.ts';
import { clusteredInterval, pairedInterval } from '../../stats/clustered-rates.ts';
import { exactTest, type Stratum } from '../../stats/exact-test.ts';
import { meanRate, rateOf, tallyOf } from '../../stats/mean-rate.ts';
import type { Tally } from '../../types/history.ts';
import type {
  ContractResults,
  ModelComparison,
  ModelDifference,
  ModelResult,
} from '../../types/model-comparison.ts';
import type { ContractReport, Report } from '../../types/report.ts';
import { runSpend } from '../results/spend.ts';

/** The chance of calling any model different that is not. The contracts get the same again. */
const FALSE_CLAIMS = 0.05;

const READ_MODEL = 'Have it read agentConfig.model, which a process gets as AGENTSPEC_MODEL.';

export interface ModelRun {
  model: string;
  report: Report;
  /** The models that the agent really asked, by the contract's id. */
  asked: ReadonlyMap<string, ReadonlySet<string>>;
}

const contractsOf = ({ report }: ModelRun): ContractReport[] =>
  report.contracts.filter(({ verdict }) => verdict !== 'skipped');

const talliesOf = (run: ModelRun): Tally[] => contractsOf(run).map(({ trials }) => tallyOf(trials));

const hasAllTrials = (contract: ContractReport): boolean =>
  wasChecked(contract) && contract.trials.length === contract.gate.sample;

/** Sets the runs of one suite side by side. Each is compared with the first that is complete. */
export function weighModels(runs: readonly ModelRun[]): ModelComparison {
  const suites = runs.map((run) => contractsOf(run).map(({ id, hashes }) => [id, hashes]));
  if (new Set(suites.map((suite) => JSON.stringify(suite))).size > 1) {
    throw new InputError('The contracts changed while the models ran. Compare them again.');
  }
  const complete = runs.filter((run) => whyUnchecked(run, runs).length === 0);
  const [reference, ...others] = complete;
  const level = FALSE_CLAIMS / Math.max(1, others.length);
  const contracts = runs.map(contractsOf);
  const count = contracts[0]?.length ?? 0;

  const resultsAt = ({ name }: ContractReport, at: number): ContractResults => {
    const models = runs.flatMap(({ model }, which) => {
      const contract = contracts[which]?.[at];
      if (!contract) return [];
      const facts = { complete: hasAllTrials(contract), brokeAlways: brokeAlways(contract.trials) };
      return { model, ...tallyOf(contract.trials), ...facts };
    });
    const counted = models.filter(({ model }) => complete.some((run) => run.model === model));
    return { name, models, differs: howDifferent(counted, level / count) };
  };
  return {
    schemaVersion: 1,
    spec: runs[0]?.report.run.spec ?? '',
    models: runs.map((run) => ({
      ...resultOf(run, whyUnchecked(run, runs)),
      difference: reference && others.includes(run) ? differenceOf(reference, run, level) : null,
    })),
    contracts: contracts[0]?.map(resultsAt) ?? [],
    warnings: [
      ...doubtsOfModels(complete),
      ...new Set(runs.flatMap(({ report }) => report.warnings)),
    ],
  };
}

function whyUnchecked(run: ModelRun, runs: readonly ModelRun[]): string[] {
  if (run.asked.size > 0 && unswitched(run, runs).length === run.asked.size) {
    const names = new Set([...run.asked.values()].flatMap((models) => [...models]));
    return [`The agent asked ${[...names].join(', ') || 'another model'} instead. ${READ_MODEL}`];
  }
  const lacking = contractsOf(run).filter((contract) => !hasAllTrials(contract));
  const reasons = groupBy(lacking, ({ reason }) => reason ?? '').map((same) => {
    const [{ name, reason }] = same;
    const which = same.length > 1 ? plural(same.length, 'contract') : `"${name}"`;
    return `${which}: ${reason ?? 'Not every trial could be run.'}`;
  });
  const isSaid = (text: string): boolean => reasons.some((reason) => reason.endsWith(text));
  return [...reasons, ...run.report.unchecked.filter((text) => !isSaid(text))];
}

function resultOf(run: ModelRun, unchecked: string[]): ModelResult {
  const { model, report } = run;
  const contracts = contractsOf(run);
  const trials = contracts.flatMap((contract) => contract.trials);
  const complete = unchecked.length === 0;
  const perTrial = (amounts: (number | null)[]): number | null =>
    complete && amounts.every((amount) => amount !== null) ? sum(amounts) / trials.length : null;
  const errors = trials.flatMap(({ error }) => error ?? []);
  const costs = contracts.flatMap(({ spend }) => [spend.liveCost, spend.replayedCost]);
  // An agent whose calls are never seen is not free.
  const isSeen = trials.some(({ source }) => source !== 'none');
  return {
    model,
    complete,
    unchecked,
    trials: trials.length,
    errors: errors.length,
    firstError: errors[0] ?? null,
    passRate: complete ? meanRate(talliesOf(run)) : null,
    interval: complete ? clusteredInterval(talliesOf(run)) : null,
    difference: null,
    tokens: perTrial(trials.map(({ tokens }) => tokens)),
    cost: isSeen ? perTrial(costs) : null,
    latency: perTrial(trials.map(({ latency }) => latency)),
    spend: runSpend(report),
  };
}

function differenceOf(reference: ModelRun, run: ModelRun, level: number): ModelDifference {
  const [before = [], now = []] = [reference, run].map(talliesOf);
  const pairs = now.flatMap((tally, at): Stratum[] =>
    before[at] ? [{ before: before[at], now: tally }] : [],
  );
  return { from: reference.model, ...pairedDifference(pairs, level) };
}

/** `level` is the chance of a false claim, in either direction. */
export function pairedDifference(
  pairs: readonly Stratum[],
  level = FALSE_CLAIMS,
): Omit<ModelDifference, 'from'> {
  const interval = pairedInterval(pairs, 1 - level);
  const passRate = meanRate(pairs.map(({ now }) => now)) - meanRate(pairs.map((it) => it.before));
  const verdict = interval[0] > 0 ? 'better' : interval[1] < 0 ? 'worse' : 'unclear';
  return { passRate, interval, verdict };
}

function howDifferent([before, ...rest]: Tally[], level: number): ContractResults['differs'] {
  if (!before || rest.every((now) => rateOf(now) === rateOf(before))) return 'no';
  const tests = rest.map((now) => exactTest([{ before, now }]));
  return tests.some(({ fall, rise }) => Math.min(fall, rise) <= level / 2) ? 'yes' : 'maybe';
}

/**
 * The contracts that never asked this run's model, and asked the same ones in another run. An agent
 * may well turn the name into another, so its absence alone shows nothing.
 */
function unswitched({ model, asked }: ModelRun, runs: readonly ModelRun[]): string[] {
  const keyOf = (models: Iterable<string> = []): string => JSON.stringify([...models].sort());
  const others = runs.filter((other) => other.model !== model);
  return [...asked].flatMap(([id, models]) =>
    !models.has(model) && others.some((other) => keyOf(other.asked.get(id)) === keyOf(models))
      ? id
      : [],
  );
}

function doubtsOfModels(runs: readonly ModelRun[]): string[] {
  if (runs.some(({ asked }) => asked.size === 0)) {
    return [
      `No call of a model was seen, so nothing shows that the agent changed its model. ${READ_MODEL}`,
    ];
  }
  const same = new Set(runs.flatMap((run) => unswitched(run, runs))).size;
  if (same === 0) return [];
  return [
    `In ${plural(same, 'contract')} the agent asked the same model whichever was chosen, which makes the models look more alike. ${READ_MODEL}`,
  ];
}
