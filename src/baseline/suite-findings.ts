import { groupBy, sum } from '../base/collections.ts';
import { plural } from '../base/format.ts';
import type { TestResult } from '../stats/permutation-test.ts';
import { poolShifts, type Shift, type Side } from '../stats/shift.ts';
import type { DriftKind, Severity } from '../types/report.ts';
import { describeMoves } from './arguments/measures.ts';
import { type Comparison, type DriftSeries, isLarge } from './comparison.ts';
import { type Finding, joinObservations, nameSome, type Observation } from './findings.ts';
import { difference, type DriftMeasure, PASS_RATE, sizeOf } from './measures.ts';

const LARGE_CHANGES: [DriftKind, string][] = [
  ['tokens', 'tokens rose by half or more'],
  ['steps', 'steps rose by half or more'],
  ['tools', 'a tool was gained or lost'],
  ['arguments', 'an argument that was steady has moved'],
  ['errors', 'errors are new or far more frequent'],
  ['toolErrors', 'a tool has begun to give errors'],
];

interface Member {
  series: DriftSeries;
  accepted: boolean;
  name: string;
}

/** What the contracts show together. It is accepted once every contract behind it is. */
export function suiteFindings(comparisons: Comparison[], test: TestResult): Finding[] {
  const members = comparisons.flatMap(({ tested, untested, accepted, contract }) =>
    [...tested, ...untested].map((series) => ({ series, accepted, name: contract.name })),
  );
  const pooled = groupBy(members, ({ series }) => series.measure.key).flatMap((group) =>
    observePooled(group, test),
  );
  const scattered = LARGE_CHANGES.flatMap(([kind, what]) =>
    observeScattered(kind, what, comparisons, pooled, test),
  );
  return joinObservations(null, [...pooled, ...scattered]);
}

function observePooled(members: [Member, ...Member[]], test: TestResult): Observation[] {
  if (members.length < 2) return [];
  const { measure } = members[0].series;
  const shifts = members.map(({ series }) => series.shift);
  const shift = poolShifts(shifts);
  const direction = Math.sign(difference(shift));
  const movers = members.filter(({ series }) => difference(series.shift) * direction > 0);
  const opposed = shifts.filter((one) => difference(one) * direction < 0).length;
  // A sign test: the contracts that moved this way lead by two standard deviations.
  const widespread = movers.length - opposed >= 2 * Math.sqrt(movers.length + opposed);
  const { unusual, confirmed } = test.ofMeasure(measure.key);

  const severity = confirmed ? 'high' : unconfirmedSeverity(measure, shift, unusual, widespread);
  if (severity === null) return [];
  // Jitter in a contract that can never be accepted, such as an unrecorded one, blocks nothing.
  const causes = movers.filter(
    ({ series }) => !measure.isAmount || measure.isNotable(series.shift),
  );
  const shown = measure.isAmount ? shift : countTrials(shifts);
  const moves = movers.flatMap(({ series }) => series.measure.move ?? []);
  const text = measure.move
    ? `${describeMoves(moves)}, in ${plural(moves.length, 'contract')}`
    : `${measure.describe(shown)}, over ${plural(members.length, 'contract')}`;
  return [
    {
      key: measure.key,
      kind: measure.family,
      severity,
      text,
      size: sizeOf(measure, shift),
      unusual,
      contracts: causes.map(({ name }) => name),
      accepted: causes.length > 0 && causes.every(({ accepted }) => accepted),
    },
  ];
}

function unconfirmedSeverity(
  measure: DriftMeasure,
  shift: Shift,
  unusual: boolean,
  widespread: boolean,
): Severity | null {
  if (measure.isLarge(shift) && (unusual || widespread)) return 'medium';
  if (!widespread || !measure.isNotable(shift)) return null;
  return measure === PASS_RATE && difference(shift) < 0 ? 'medium' : 'low';
}

/** Large changes in more contracts than chance explains, unless other findings already say so. */
function observeScattered(
  kind: DriftKind,
  what: string,
  comparisons: Comparison[],
  pooled: Observation[],
  test: TestResult,
): Observation[] {
  if (!test.ofFamily(kind).confirmed) return [];
  const largeIn = ({ tested }: Comparison): DriftSeries[] =>
    tested.filter((series) => series.measure.family === kind && isLarge(series));
  const said = new Set(pooled.filter((one) => one.severity === 'high').map((one) => one.key));
  const changed = comparisons.filter((comparison) => largeIn(comparison).length > 0);
  const isSaid = (comparison: Comparison): boolean =>
    largeIn(comparison).some(
      (series) => test.ofSeries(series).confirmed || said.has(series.measure.key),
    );
  if (changed.every(isSaid)) return [];

  const contracts = changed.map(({ contract }) => contract.name);
  const names = contracts.map((name) => `"${name}"`);
  const text = `${what} in ${plural(changed.length, 'contract')}, more than chance explains: ${nameSome(names, ', ')}`;
  const accepted = changed.every((comparison) => comparison.accepted);
  return [
    {
      key: `many ${kind}`,
      kind,
      severity: 'high',
      text,
      size: 0,
      unusual: true,
      accepted,
      contracts,
    },
  ];
}

/** Plain counts of trials, which a reader can check against the contracts' own. */
function countTrials(shifts: Shift[]): Shift {
  const addUp = (sides: Side[]): Side => {
    const count = sum(sides, (side) => side.count);
    return { mean: sum(sides, (side) => side.mean * side.count) / count, count };
  };
  return {
    before: addUp(shifts.map(({ before }) => before)),
    after: addUp(shifts.map(({ after }) => after)),
  };
}
