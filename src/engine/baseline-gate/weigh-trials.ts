import { brokeAlways, type History } from '../../baseline/entry.ts';
import { exactTest } from '../../stats/exact-test.ts';
import { rateOf } from '../../stats/mean-rate.ts';
import type { Gate } from '../../types/contract.ts';
import type { HistoryReport, Tally } from '../../types/history.ts';
import type { TrialReport } from '../../types/report.ts';
import { tallyHistory, tallyTrials } from './history.ts';
import { UNLIKELY, looksBetter, looksWorse, MOST_TRIALS, SUGGESTIVE, ROUND } from './levels.ts';
import type { AcceptedTrials } from './replays.ts';
import type { TrialPool } from './trial-pool.ts';

export interface Scales {
  gate: Required<Gate>;
  /** The assertions that have a history, and how they fared in it. */
  assertions: string[];
  before: Tally;
  accepted: AcceptedTrials;
  firstRound: number;
  /** A fall is shown when its chance is at most this. */
  level: number;
}

export interface Weighed {
  finding: HistoryReport['finding'];
  /** What it rests on. */
  trials: TrialReport[];
}

export const mostTrials = ({ sample, recheck }: Gate): number =>
  Math.max(MOST_TRIALS, sample, recheck ?? 0);

/** Whether a history is high enough for any fall from it to be followed up, and shown. */
function canFall(before: Tally, { gate, firstRound, level }: Scales): boolean {
  const toNothing = (trials: number) => ({ before, now: { passes: 0, trials } });
  return (
    looksWorse(toNothing(firstRound)) && exactTest([toNothing(mostTrials(gate))]).fall <= level
  );
}

/** Runs trials until it is clear how they stand to the history. Null if needed ones could not run. */
export async function weighTrials(pool: TrialPool, scales: Scales): Promise<Weighed | null> {
  const { gate, assertions, before, accepted, level } = scales;
  if (await accepted.areBroken(pool)) return { finding: 'replay', trials: pool.trials() };

  let count = trialsToWeigh(pool, scales);
  if (count === 0) return { finding: 'repeated', trials: [] };
  let trials = await pool.first(count);
  if (trials.length < count) return null;

  for (;;) {
    const stratum = { before, now: tallyTrials(trials, assertions) };
    const { fall, rise } = exactTest([stratum]);
    if (fall <= level) return { finding: 'worse', trials };
    const worse = looksWorse(stratum);
    const better = looksBetter(stratum, gate.passRate);
    if (brokeAlways(pool.trials()) || !(worse || better)) return { finding: 'same', trials };
    if (better && rise <= SUGGESTIVE) return confirmRise(pool, scales, trials);
    if (count >= mostTrials(gate)) return { finding: worse ? 'unconfirmed' : 'same', trials };

    count = Math.min(count + ROUND, mostTrials(gate));
    const more = await pool.first(count);
    if (more.length < count) return worse ? null : { finding: 'same', trials };
    trials = more;
  }
}

/**
 * One assertion that always fails would hide a break in all the others. A contract that is too far
 * down to fall has spent none of its allowance, so those that can still fall are weighed by themselves.
 */
export async function weighOthers(
  pool: TrialPool,
  scales: Scales,
  history: History,
): Promise<Partial<HistoryReport> | null> {
  const assertions = scales.assertions.filter((key) =>
    canFall(tallyHistory(history, [key]), scales),
  );
  const before = tallyHistory(history, assertions);
  if (assertions.length === 0 || canFall(scales.before, scales) || !canFall(before, scales))
    return {};
  const accepted = scales.accepted.on(assertions);
  // A rise is not looked for.
  const gate = { ...scales.gate, passRate: 0 };
  const weighed = await weighTrials(pool, { ...scales, gate, assertions, before, accepted });
  if (weighed === null) return null;
  const { finding, trials } = weighed;
  if (finding !== 'worse' && finding !== 'replay' && finding !== 'unconfirmed') return {};
  const others = { before, now: tallyTrials(trials, assertions) };
  return { finding, now: tallyTrials(trials, scales.assertions), others };
}

/**
 * None if the run only repeats the accepted trials. Otherwise the repeats count too: the trials that
 * a change touches may be just the passing ones, or just the failing ones, and are no fair sample.
 */
function trialsToWeigh(pool: TrialPool, { accepted, firstRound }: Scales): number {
  const replayed = pool.unbroken();
  const changed = replayed.findIndex((trial) => !accepted.isRepeat(trial));
  if (changed !== -1) return Math.max(firstRound, changed + 1);
  if (replayed.length > 0 && !accepted.outnumber(pool.trials())) return 0;
  return Math.max(firstRound, replayed.length + 1);
}

/**
 * The trials so far were followed up because they were lucky, and a history made of them would raise
 * false alarms. So the new history gets trials of its own. Accepted recordings were not picked so.
 */
async function confirmRise(
  pool: TrialPool,
  { gate, assertions, before, accepted }: Scales,
  sofar: TrialReport[],
): Promise<Weighed> {
  const picked = sofar.every((trial) => accepted.originalOf(trial)) ? 0 : sofar.length;
  const chanceOf = (trials: TrialReport[]): number =>
    exactTest([{ before, now: tallyTrials(trials, assertions) }]).rise;
  // Luck mostly runs out within a round, which saves the rest.
  const glimpse = await pool.first(Math.max(sofar.length, picked + ROUND));
  if (chanceOf(glimpse) > chanceOf(sofar)) return { finding: 'same', trials: glimpse };

  const trials = await pool.first(Math.max(sofar.length, picked + gate.history));
  const shown =
    trials.length >= gate.history &&
    chanceOf(trials) <= UNLIKELY &&
    rateOf(tallyTrials(trials.slice(-gate.history), assertions)) > rateOf(before);
  return { finding: shown ? 'better' : 'same', trials };
}
