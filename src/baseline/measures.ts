import { clip, formatCount, formatDuration } from '../base/format.ts';
import type { Shift, Side } from '../stats/shift.ts';
import type { Measure } from '../stats/split-table.ts';
import type { DriftKind } from '../types/report.ts';
import type { TrialSummary } from './entry.ts';

/** The floors. A large shift may be `high` or `medium`; one that is only notable is `low`. */
const LARGE_RISE = 0.5;
const NOTABLE_CHANGE = 0.2;
const NOTABLE_LATENCY_MS = 500;
export const LARGE_SHARE = 0.5;
const LARGE_FALL_IN_PASS_RATE = 0.3;
const NOTABLE_CHANGE_IN_PASS_RATE = 0.1;
/** A tool or an error counts as absent from the side on which it is this many times rarer. */
const TIMES_RARER = 10;
/** One or two calls to a tool are a detour, and agents take those all the time. */
const TRIALS_TO_MAKE_A_HABIT = 3;

export const ANY_ERROR = 'errors';

/** One value of an argument, and what the trials of each side gave that argument. */
export interface Move {
  name: string;
  value: string;
  before: string[];
  after: string[];
}

export interface DriftMeasure extends Measure {
  family: DriftKind;
  /** Only for `arguments`. */
  move?: Move;
  valueOf(trial: TrialSummary): number | null;
  isNotable(shift: Shift): boolean;
  describe(shift: Shift): string;
}

/** What can be confirmed, for the tools and errors that these trials show. */
export function testedMeasures(trials: readonly TrialSummary[]): DriftMeasure[] {
  const tools = [...new Set(trials.flatMap((trial) => trial.tools ?? []))].sort();
  const errors = [...new Set(trials.flatMap((trial) => trial.error ?? []))].sort();
  const failing = [...new Set(trials.flatMap((trial) => trial.toolErrors ?? []))].sort();
  return [
    costMeasure('tokens'),
    costMeasure('steps'),
    ...tools.map(toolMeasure),
    ...failing.map(toolErrorMeasure),
    ...errors.map(errorKindMeasure),
    ...(errors.length > 0 ? [ERRORS] : []),
  ];
}

export const PASS_RATE: DriftMeasure = {
  key: 'passRate',
  family: 'passRate',
  isAmount: false,
  valueOf: (trial) => Number(trial.passed),
  isLarge: (shift) => atLeast(-difference(shift), LARGE_FALL_IN_PASS_RATE),
  isNotable(shift) {
    const change = Math.abs(difference(shift));
    const oneTrial = 1 / Math.min(shift.before.count, shift.after.count);
    return atLeast(change, NOTABLE_CHANGE_IN_PASS_RATE) && !atLeast(oneTrial, change);
  },
  describe: (shift) => `passing trials ${describeShares(shift)}`,
};

export const LATENCY: DriftMeasure = {
  key: 'latency',
  family: 'latency',
  isAmount: true,
  valueOf: (trial) => trial.latency,
  isLarge: () => false,
  isNotable: (shift) =>
    Math.abs(difference(shift)) >= NOTABLE_LATENCY_MS && changedBy(shift, LARGE_RISE),
  describe: (shift) => `latency ${describeAmounts(shift, formatDuration)}`,
};

const ERRORS: DriftMeasure = {
  key: ANY_ERROR,
  family: 'errors',
  isAmount: false,
  valueOf: (trial) => Number(trial.error !== null),
  isLarge: (shift) =>
    isAbsent(shift.before, shift.after) || atLeast(difference(shift), LARGE_SHARE),
  isNotable: movedByLargeShare,
  describe: (shift) => `trials with an error ${describeShares(shift)}`,
};

function costMeasure(kind: 'tokens' | 'steps'): DriftMeasure {
  const format = (mean: number): string =>
    mean < 100 ? String(Math.round(mean * 10) / 10) : formatCount(mean);
  return {
    key: kind,
    family: kind,
    isAmount: true,
    valueOf: (trial) => trial[kind],
    isLarge: ({ before, after }) =>
      after.mean > 0 && atLeast(after.mean, before.mean * (1 + LARGE_RISE)),
    isNotable: (shift) => changedBy(shift, NOTABLE_CHANGE),
    describe: (shift) => `${kind} ${describeAmounts(shift, format)}`,
  };
}

function toolMeasure(tool: string): DriftMeasure {
  return {
    key: `tool ${tool}`,
    family: 'tools',
    isAmount: false,
    valueOf: (trial) => (trial.tools === null ? null : Number(trial.tools.includes(tool))),
    isLarge: ({ before, after }) =>
      (isAbsent(before, after) && isHabit(after)) || (isAbsent(after, before) && isHabit(before)),
    isNotable: (shift) =>
      movedByLargeShare(shift) || (shift.before.mean === 0 && shift.after.mean > 0),
    describe: (shift) => `${describeUse(clip(tool, 80), shift)}: ${describeShares(shift)}`,
  };
}

function toolErrorMeasure(tool: string): DriftMeasure {
  return {
    key: `tool error ${tool}`,
    family: 'toolErrors',
    isAmount: false,
    valueOf: ({ toolErrors }) => (toolErrors ? Number(toolErrors.includes(tool)) : null),
    isLarge: ({ before, after }) => isAbsent(before, after) && isHabit(after),
    isNotable: (shift) =>
      movedByLargeShare(shift) || (shift.before.mean === 0 && shift.after.mean > 0),
    describe: (shift) => `trials in which ${clip(tool, 80)} gave an error ${describeShares(shift)}`,
  };
}

function errorKindMeasure(kind: string): DriftMeasure {
  return {
    key: `error ${kind}`,
    family: 'errors',
    isAmount: false,
    valueOf: (trial) => Number(trial.error === kind),
    isLarge: ({ before, after }) => isAbsent(before, after),
    isNotable: movedByLargeShare,
    describe: (shift) =>
      `${shift.before.mean === 0 ? 'new error' : 'error'} "${kind}": ${describeShares(shift)}`,
  };
}

export function difference({ before, after }: Shift): number {
  return after.mean - before.mean;
}

/** Allows for rounding: a mean of 5/3 that becomes 2.5 has risen by half. */
export function atLeast(value: number, floor: number): boolean {
  return value >= floor * (1 - 1e-9);
}

function changedBy(shift: Shift, share: number): boolean {
  const change = Math.abs(difference(shift));
  return change > 0 && atLeast(change, shift.before.mean * share);
}

function movedByLargeShare(shift: Shift): boolean {
  return atLeast(Math.abs(difference(shift)), LARGE_SHARE);
}

function isAbsent(side: Side, other: Side): boolean {
  return other.mean > 0 && atLeast(other.mean, side.mean * TIMES_RARER);
}

function isHabit({ mean, count }: Side): boolean {
  return atLeast(mean * count, Math.min(count, TRIALS_TO_MAKE_A_HABIT));
}

function describeUse(tool: string, shift: Shift): string {
  if (shift.before.mean === 0) return `now calls ${tool}`;
  if (shift.after.mean === 0) return `no longer calls ${tool}`;
  return `calls ${tool} ${difference(shift) > 0 ? 'more' : 'less'} often`;
}

function describeShares({ before, after }: Shift): string {
  const share = ({ mean, count }: Side): string =>
    `${formatCount(mean * count)} of ${formatCount(count)}`;
  return `${share(before)} -> ${share(after)}`;
}

function describeAmounts(shift: Shift, format: (mean: number) => string): string {
  const amounts = `${format(shift.before.mean)} -> ${format(shift.after.mean)}`;
  if (shift.before.mean === 0) return amounts;
  const percent = (100 * difference(shift)) / shift.before.mean;
  return `${amounts} (${percent > 0 ? '+' : '-'}${formatCount(Math.abs(percent))}%)`;
}

/** For putting the largest change first. */
export function sizeOf(measure: DriftMeasure, shift: Shift): number {
  return Math.abs(difference(shift)) / (measure.isAmount ? Math.max(1, shift.before.mean) : 1);
}
