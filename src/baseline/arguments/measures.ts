import { groupsBySize } from '../../base/collections.ts';
import { formatCount } from '../../base/format.ts';
import type { Shift } from '../../stats/shift.ts';
import type { Sides } from '../evidence.ts';
import { atLeast, difference, type DriftMeasure, LARGE_SHARE, type Move } from '../measures.ts';
import { FREE_TEXT } from './read-arguments.ts';
import { argumentsIn, STEADY } from './values.ts';

/** Fewer trials cannot show that a value was steady. */
const FEWEST_TRIALS = 3;
const MOST_VALUES_NAMED = 3;

/**
 * For each value of an argument, the share of trials that give it. Which values get a measure must
 * not depend on the side that they are on: a shuffle could make any of them the steady one.
 */
export function argumentMeasures({ before, after }: Sides): DriftMeasure[] {
  return argumentsIn([...before, ...after]).flatMap(({ name, valueIn }) => {
    const sides = {
      before: before.flatMap((trial) => valueIn(trial) ?? []),
      after: after.flatMap((trial) => valueIn(trial) ?? []),
    };
    const values = groupsBySize([...sides.before, ...sides.after].sort(), (value) => value);
    if (values.length < 2) return [];
    return values
      .filter((same) => same[0] !== FREE_TEXT && same.length >= Math.min(2, before.length))
      .map(([value]): DriftMeasure => {
        const move = { name, value, ...sides };
        return {
          key: `argument ${JSON.stringify([name, value])}`,
          family: 'arguments',
          isAmount: false,
          move,
          valueOf(trial) {
            const given = valueIn(trial);
            return given === null ? null : Number(given === value);
          },
          isLarge: (shift) => wasSteady(shift) && atLeast(-difference(shift), LARGE_SHARE),
          isNotable: (shift) => wasSteady(shift) && shift.before.mean === 1 && shift.after.mean < 1,
          describe: () => describeMoves([move]),
        };
      });
  });
}

function wasSteady({ before }: Shift): boolean {
  return before.count >= FEWEST_TRIALS && atLeast(before.mean, STEADY);
}

/** `issue_refund.amount: 49.9 (18 of 18) -> 99.8 (18 of 18)`, for one value in any number of contracts. */
export function describeMoves(moves: readonly Move[]): string {
  const { name = '', value = '' } = moves[0] ?? {};
  const [before, after] = [moves.flatMap((it) => it.before), moves.flatMap((it) => it.after)];
  const share = (given: string, all: string[]): string =>
    `${given} (${formatCount(all.filter((each) => each === given).length)} of ${formatCount(all.length)})`;
  const now = groupsBySize(after.toSorted(), (given) => given).map(([given]) => given);
  const named = now.slice(0, MOST_VALUES_NAMED).map((given) => share(given, after));
  const rest = now.length - named.length;
  return `${name}: ${share(value, before)} -> ${named.join(', ')}${rest > 0 ? ` and ${formatCount(rest)} more` : ''}`;
}
