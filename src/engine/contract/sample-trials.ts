import { decideGate, type GateDecision, trialLimit } from '../../stats/gate.ts';
import type { Gate } from '../../types/contract.ts';
import type { Blocked, Outcome } from '../../types/outcome.ts';
import type { ContractVerdict, TrialReport } from '../../types/report.ts';

export interface Sampling {
  gate: Gate;
  hasAlways?: boolean;
  /** The indexes of the trials that have a recording. */
  recorded: readonly number[];
  /** Only a trial that is certain to be needed may go live. Any other is null if it does not replay. */
  runTrial: (index: number, mayGoLive: boolean) => Promise<Outcome<TrialReport> | null>;
  /** Asked when a streak has passed early: whether to try the rest of the sample all the same. */
  wantsFullSample?: (trials: readonly TrialReport[]) => boolean;
  /** No verdict is given on fewer trials. */
  minTrials?: number;
}

export interface Sample {
  verdict: Exclude<ContractVerdict, 'skipped'>;
  reason: string | null;
  stoppedEarly: boolean;
  /** In index order. */
  trials: TrialReport[];
}

/**
 * Runs trials in rounds until the gate decides. Each round holds the trials that are certain to be
 * needed and ends before the next is planned, so the order in which they finish changes nothing.
 */
export async function sampleTrials(sampling: Sampling): Promise<Sample> {
  const { gate, hasAlways, runTrial, wantsFullSample, minTrials = 0 } = sampling;
  const trials: TrialReport[] = [];
  const decide = (): GateDecision => decideInOrder(gate, trials, hasAlways);
  const settle = (verdict: Sample['verdict'], reason: string | null = null): Sample => ({
    verdict,
    reason,
    stoppedEarly: reason === null && trials.length < gate.sample,
    trials,
  });

  const opening = decide();
  let count = Math.max(minTrials, opening.kind === 'continue' ? opening.needed : 1);
  // Recorded trials cost nothing, so the first round replays them all.
  let recorded = sampling.recorded.filter((index) => index < trialLimit(gate));
  // The verdict that stands if the next round cannot go live.
  let standing: 'pass' | 'fail' | null = null;

  for (; ; recorded = []) {
    const needed = lowestMissing(trials, count);
    const outcomes = await Promise.all(
      [...new Set([...needed, ...recorded])].map((index) => runTrial(index, needed.has(index))),
    );
    for (const outcome of outcomes) if (outcome?.kind === 'done') trials.push(outcome.value);
    trials.sort((a, b) => a.index - b.index);
    const blocked = worstOf(outcomes);

    const decision = decide();
    if (decision.kind === 'decided' && decision.verdict === 'fail') return settle('fail');
    if (blocked?.kind === 'stale' && standing === 'fail') return settle('fail');
    if (blocked?.kind === 'stale' && standing === 'pass' && decision.kind === 'decided') {
      return settle(decision.verdict);
    }
    if (blocked) return settle(blocked.kind, blocked.reason);

    if (decision.kind === 'continue') {
      standing = decision.fallback;
      count = decision.needed;
    } else if (
      decision.verdict === 'pass' &&
      gate.confidence === null &&
      trials.length < gate.sample &&
      wantsFullSample?.(trials)
    ) {
      standing = 'pass';
      count = gate.sample - trials.length;
    } else {
      return settle(decision.verdict);
    }
  }
}

export function worstOf(
  outcomes: readonly (Outcome<TrialReport> | null | undefined)[],
): Blocked | undefined {
  const blocked = outcomes.filter(
    (outcome): outcome is Blocked => outcome?.kind === 'stale' || outcome?.kind === 'error',
  );
  return blocked.find(({ kind }) => kind === 'error') ?? blocked[0];
}

/**
 * Trials that come after a missing one can fail the contract, but not pass it. Say an edit makes
 * trial 1 miss its recording, while 0, 2 and 3 replay and pass. Stopping at that streak would skip
 * the one trial that the edit touched, which may be the one that fails.
 */
function decideInOrder(
  gate: Gate,
  trials: readonly TrialReport[],
  hasAlways: boolean | undefined,
): GateDecision {
  const decideOn = (some: readonly TrialReport[]): GateDecision =>
    decideGate(
      gate,
      some.map(({ passed, fingerprint, failures }) => ({
        passed,
        fingerprint,
        brokeAlways: failures.some((failure) => failure.always),
      })),
      { hasAlways },
    );
  const passes = (decision: GateDecision): boolean =>
    decision.kind === 'decided' && decision.verdict === 'pass';

  const decision = decideOn(trials);
  const gap = trials.findIndex(({ index }, at) => index !== at);
  if (gap === -1 || !passes(decision) || passes(decideOn(trials.slice(0, gap)))) return decision;
  return { kind: 'continue', needed: 1, fallback: null };
}

function lowestMissing(trials: readonly TrialReport[], count: number): Set<number> {
  const done = new Set(trials.map((trial) => trial.index));
  const missing = new Set<number>();
  for (let index = 0; missing.size < count; index++) if (!done.has(index)) missing.add(index);
  return missing;
}
