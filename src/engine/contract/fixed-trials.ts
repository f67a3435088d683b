import { brokeAlways } from '../../baseline/entry.ts';
import { tallyOf } from '../../stats/mean-rate.ts';
import { thresholdVerdict } from '../../stats/threshold-gate.ts';
import type { Gate } from '../../types/contract.ts';
import type { EngineOptions } from '../options.ts';
import { type Sample, type Sampling, worstOf } from './sample-trials.ts';

/** The indexes of a contract's trials, where the run chooses them and no outcome has a say. */
export type FixedTrials = (gate: Gate) => number[];

export function fixedTrialsOf({ sample, trial, wholeSample }: EngineOptions): FixedTrials | null {
  if (trial) return () => [trial - 1];
  if (!sample && !wholeSample) return null;
  return (gate) => Array.from({ length: sample ?? gate.sample }, (_, index) => index);
}

/** Runs just those trials, and holds them to `passRate` and `always`. */
export async function runFixedTrials(
  sampling: Sampling,
  indexesOf: FixedTrials,
): Promise<Sample & { gate: Gate }> {
  const indexes = indexesOf(sampling.gate);
  const outcomes = await Promise.all(indexes.map((index) => sampling.runTrial(index, true)));
  const trials = outcomes.flatMap((outcome) => (outcome?.kind === 'done' ? outcome.value : []));
  const [{ passRate }, sample] = [sampling.gate, indexes.length];
  const gate = { sample, passRate, recheck: null, adaptive: false, confidence: null };
  const ran = { gate, trials, stoppedEarly: false };

  const blocked = worstOf(outcomes);
  if (blocked && !brokeAlways(trials))
    return { ...ran, verdict: blocked.kind, reason: blocked.reason };
  const { passes } = tallyOf(trials);
  const tally = { passes, failures: trials.length - passes, streak: false };
  const holds = !brokeAlways(trials) && thresholdVerdict(gate, tally, sample) === 'pass';
  return { ...ran, verdict: holds ? 'pass' : 'fail', reason: null };
}
