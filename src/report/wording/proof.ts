import { formatPercent, formatTally, plural } from '../../base/format.ts';
import { brokeAlways } from '../../baseline/entry.ts';
import { defaultConfidenceSample, fewestTrialsToPass } from '../../stats/confidence-gate.ts';
import { tallyOf } from '../../stats/mean-rate.ts';
import type { ContractReport } from '../../types/report.ts';
import { type Block, code, line } from './blocks.ts';
import { explainHistory, trendOf } from './history.ts';
import { withTone } from './status.ts';

const SUGGESTED_CONFIDENCE = 0.95;

/** A setting, unrounded: a confidence of 0.975 is not 98%. */
export function settingPercent(rate: number): string {
  return `${Number((rate * 100).toFixed(6))}%`;
}

/** `3 of 5`. */
export function tally({ trials }: ContractReport): string {
  return formatTally(tallyOf(trials));
}

/** What the trials prove. Confidence is claimed only where the confidence gate decided. */
export function proofOf(contract: ContractReport): string {
  const { gate, verdict, interval, history } = contract;
  if (history) return trendOf(history);
  if (gate.confidence === null || brokeAlways(contract.trials)) {
    return `pass rate anywhere from ${formatPercent(interval[0])} to ${formatPercent(interval[1])}`;
  }
  const confidence = settingPercent(gate.confidence);
  const bar = settingPercent(gate.passRate);
  if (verdict === 'inconclusive') {
    return `too few trials to be ${confidence} confident that the pass rate is above or below ${bar}`;
  }
  return `${confidence} confident that the pass rate is ${verdict === 'pass' ? 'at least' : 'below'} ${bar}`;
}

/** Why a checked contract got its verdict. */
export function explainVerdict(contract: ContractReport): Block[] {
  const { gate, verdict, regression, baseline } = contract;
  const passed = `${tally(contract)} trials passed`;
  const before = !regression
    ? ''
    : baseline
      ? ` In the baseline, ${baseline.passes} of ${baseline.trials} passed.`
      : ' It passed in the baseline.';
  if (brokeAlways(contract.trials)) {
    const rule = ' assertion fails the contract if any one trial breaks it.';
    return [line(`${passed}. An `, code('always'), rule + before)];
  }
  if (contract.history)
    return explainHistory(contract, contract.history, settingPercent(gate.passRate));
  const needed = gate.confidence === null ? ` (${settingPercent(gate.passRate)} needed)` : '';
  const summary = line(`${passed}${needed}: ${proofOf(contract)}.${before}`);
  if (verdict !== 'inconclusive') return [summary];
  const more = code(`sample: ${gate.sample * 2}`);
  return [summary, line('To gather more, set ', more, '. Only the extra trials are paid for.')];
}

/** How little the weakest pass of the threshold gate proves, and what to set to prove more. */
export function adviseOnProof(contracts: readonly ContractReport[]): Block[] {
  const unproven = withTone(contracts, 'good').filter(
    ({ gate, history }) => gate.confidence === null && !history,
  );
  if (unproven.length === 0) return [];
  const weakest = unproven.reduce((a, b) => (b.interval[0] < a.interval[0] ? b : a));
  const limit = `A pass on ${tally(weakest)} trials leaves the ${proofOf(weakest)}.`;
  const { passRate } = weakest.gate;
  const fewest = fewestTrialsToPass(passRate, SUGGESTED_CONFIDENCE);
  if (!Number.isFinite(fewest) || weakest.interval[0] >= passRate) return [line(limit)];
  return [
    line(
      `${limit} To prove at least ${settingPercent(passRate)}, set `,
      code(`confidence: ${SUGGESTED_CONFIDENCE}`),
      ' and ',
      code(`sample: ${defaultConfidenceSample(passRate, SUGGESTED_CONFIDENCE)}`),
      `; it takes ${plural(fewest, 'trial')} if none fails.`,
    ),
  ];
}
