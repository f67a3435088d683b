import { decideGate, type GateDecision, trialLimit } from '../../stats/gate.ts';
import type { Gate } from '../../types/contract.ts';
import type { ContractVerdict, TrialReport } from '../../types/report.ts';

/** A trial that had to count, but could not be judged. */
export interface Blocked {
  kind: 'stale' | 'error';
  reason: string;
}

export type TrialResult =
  | { kind: 'judged'; trial: TrialReport }
  /** It was tried only because it had a recording, and that no longer replays. */
  | { kind: 'outdated' }
  | Blocked;

export interface Sampling {
  gate: Gate;
  hasAlways?: boolean;
  /** The indexes of the trials that have a recording. */
  recorded: readonly number[];
  /** `mayGoLive` is true only for a trial that is certain to be needed. */
  runTrial: (index: number, mayGoLive: boolean) => Promise<TrialResult>;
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

  async function runRound(
    count: number,
    recorded: readonly number[] = [],
  ): Promise<Blocked | undefined> {
    const needed = lowestMissing(trials, count);
    const alsoRecorded = recorded.filter((index) => index < trialLimit(gate) && !needed.has(index));
    const results = await Promise.all(
      [...needed, ...alsoRecorded].map((index) => runTrial(index, needed.has(index))),
    );
    for (const result of results) if (result.kind === 'judged') trials.push(result.trial);
    trials.sort((a, b) => a.index - b.index);
    const blocked = results.filter((result) => 'reason' in result);
    return blocked.find(({ kind }) => kind === 'error') ?? blocked[0];
  }

  const opening = decide();
  const first = Math.max(minTrials, opening.kind === 'continue' ? opening.needed : 1);
  let blocked = await runRound(first, sampling.recorded);
  // The verdict that stands if the round just run could not go live.
  let standing: 'pass' | 'fail' | null = null;

  for (;;) {
    const decision = decide();
    if (decision.kind === 'decided' && decision.verdict === 'fail') return settle('fail');
    if (blocked?.kind === 'stale' && standing === 'fail') return settle('fail');
    if (blocked?.kind === 'stale' && standing === 'pass' && decision.kind === 'decided') {
      return settle(decision.verdict);
    }
    if (blocked) return settle(blocked.kind, blocked.reason);

    if (decision.kind === 'continue') {
      standing = decision.fallback;
      blocked = await runRound(decision.needed);
    } else if (
      decision.verdict === 'pass' &&
      gate.confidence === null &&
      trials.length < gate.sample &&
      wantsFullSample?.(trials)
    ) {
      standing = 'pass';
      blocked = await runRound(gate.sample - trials.length);
    } else {
      return settle(decision.verdict);
    }
  }
}

/**
 * Recordings beyond a gap count, but cannot earn the pass. They are the ones that a change left
 * alone, so the trials that it touched, which may be the failing ones, would never be run.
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
