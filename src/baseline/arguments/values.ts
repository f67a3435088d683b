import { groupBy } from '../../base/collections.ts';
import type { ToolArguments } from '../../types/report.ts';
import { FREE_TEXT, MORE, REPEATS } from './read-arguments.ts';

/** An argument is steady when this share of the trials that call its tool give it one value. */
export const STEADY = 0.9;
const NOT_GIVEN = '(not given)';

interface HasArguments {
  arguments?: ToolArguments;
}

export interface Argument {
  /** Such as `issue_refund.amount`. */
  name: string;
  /** Null where the tool was not called, or its arguments are unknown. */
  valueIn: (trial: HasArguments) => string | null;
}

const own = <T>(record: Record<string, T> | undefined, key: string): T | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** Free text is compared only with numbers, flags and ids: beside a word, it may be another wording. */
function areComparable(values: readonly (string | null)[]): boolean {
  const others = values.filter((value) => value !== FREE_TEXT);
  const fits = others.length < values.length ? /\d|^true$|^false$/ : /^/;
  return others.length > 0 && others.every((value) => value !== null && fits.test(value));
}

/** The arguments that can be compared: what cannot in one trial is left out of all. */
export function argumentsIn(trials: readonly HasArguments[]): Argument[] {
  const seen = trials
    .flatMap((trial) => Object.entries(trial.arguments ?? {}))
    .flatMap(([tool, fields]) =>
      Object.entries(fields).map(([path, value]) => ({ tool, path, value })),
    );
  return groupBy(seen, ({ tool, path }) => `${tool}\n${path}`)
    .filter((same) => areComparable(same.map(({ value }) => value)))
    .map(([{ tool, path }]): Argument => ({
      name: path === REPEATS ? `identical calls to ${tool}` : `${tool}.${path}`,
      valueIn(trial) {
        const fields = own(trial.arguments, tool);
        if (!fields) return null;
        if (path === REPEATS) return own(fields, path) ?? '1';
        return own(fields, path) ?? (MORE in fields ? null : NOT_GIVEN);
      },
    }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * Whether a trial gives a steady argument another value than `kept`, its own entry among `accepted`.
 * The agent's code can do that to a replay. An id that is new in every trial does not count.
 */
export function movesArgument(
  accepted: readonly HasArguments[],
  kept: HasArguments | undefined,
  now: HasArguments,
): boolean {
  if (!kept?.arguments || JSON.stringify(kept.arguments) === JSON.stringify(now.arguments))
    return false;
  return argumentsIn([...accepted, now]).some(({ valueIn }) => {
    const [was, is] = [valueIn(kept), valueIn(now)];
    if (was === null || was === FREE_TEXT || is === null || was === is) return false;
    const known = accepted.flatMap((trial) => valueIn(trial) ?? []);
    return known.filter((value) => value === was).length / known.length >= STEADY;
  });
}

/** Whether an update has arguments to add, or must take out one that is now redacted or ignored. */
export function lacksArguments(
  accepted: readonly HasArguments[],
  trials: readonly HasArguments[],
): boolean {
  if (!accepted.some((trial) => trial.arguments)) return trials.some((trial) => trial.arguments);
  const still = new Set(argumentsIn([...accepted, ...trials]).map(({ name }) => name));
  return argumentsIn(accepted).some(({ name }) => !still.has(name));
}
