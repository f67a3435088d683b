import { type Shift, sideOf } from '../stats/shift.ts';
import type { Series } from '../stats/split-table.ts';
import type { ContractReport } from '../types/report.ts';
import { argumentMeasures } from './arguments/measures.ts';
import { type BaselineEntry, summarise } from './entry.ts';
import { evidenceOf, type Sides } from './evidence.ts';
import { type DriftMeasure, LATENCY, PASS_RATE, testedMeasures } from './measures.ts';

export interface DriftSeries extends Series {
  measure: DriftMeasure;
  shift: Shift;
}

/** One contract's new trials beside its baseline's. */
export interface Comparison {
  contract: ContractReport;
  accepted: boolean;
  /** How many of the contract's trials are evidence. */
  newTrials: number;
  /** These go into the permutation test. */
  tested: DriftSeries[];
  /** These are never `high`, so they spend none of its allowance for false alarms. */
  untested: DriftSeries[];
  /** The baseline knew these, and this run does not. */
  lost: ('tokens' | 'steps' | 'tools')[];
}

/** Null when the run only repeated the baseline. */
export function compareTrials(
  contract: ContractReport,
  entry: BaselineEntry,
  isAccepted: (contract: ContractReport) => boolean,
): Comparison | null {
  const sides = evidenceOf(entry, contract.trials);
  if (sides.after.length === 0) return null;
  const allTrials = { before: entry.trials, after: contract.trials.map(summarise) };
  return {
    contract,
    accepted: isAccepted(contract),
    newTrials: sides.after.length,
    tested: testedSeries(sides),
    // The pass rate is the gate's, which counts every trial. A history tells it better.
    untested: [
      ...(contract.history?.before ? [] : seriesOf(PASS_RATE, allTrials)),
      ...seriesOf(LATENCY, sides),
    ],
    lost: (['tokens', 'steps', 'tools'] as const).filter(
      (field) =>
        sides.before.some((trial) => trial[field] !== null) &&
        sides.after.every((trial) => trial[field] === null),
    ),
  };
}

export function testedSeries(sides: Sides): DriftSeries[] {
  return [...testedMeasures([...sides.before, ...sides.after]), ...argumentMeasures(sides)].flatMap(
    (measure) => seriesOf(measure, sides),
  );
}

/** None when a side has no known value: unknown is not zero. */
function seriesOf(measure: DriftMeasure, sides: Sides): DriftSeries[] {
  const before = sides.before.map((trial) => measure.valueOf(trial));
  const after = sides.after.map((trial) => measure.valueOf(trial));
  const shift = { before: sideOf(before), after: sideOf(after) };
  return shift.before.count > 0 && shift.after.count > 0 ? [{ measure, before, after, shift }] : [];
}

export function isLarge({ measure, shift }: DriftSeries): boolean {
  return measure.isLarge(shift);
}
