import { compareWithBaseline } from '../../src/baseline/compare.ts';
import { streakDiffers } from '../../src/baseline/streak.ts';
import { sampleTrials } from '../../src/engine/contract/sample-trials.ts';
import type { Gate } from '../../src/types/contract.ts';
import { baselineOf, contract, DEFAULT_GATE, report, trial } from '../../test/baseline/reports.ts';
import type { Run } from './datasets.ts';
import { pick, shuffled } from './random.ts';

/** Where one contract's trials come from in one run. */
interface Source {
  gate: Gate;
  next: (index: number) => Run;
}

export interface Task {
  name: string;
  before: Source;
  after: Source;
}

/** Exactly these runs, with adaptive stopping off. */
export const fixed = (runs: Run[]): Source => ({
  gate: { ...DEFAULT_GATE, sample: runs.length, recheck: null, adaptive: false },
  next: (index) => runs[index]!,
});

/** The default settings, drawing with replacement. */
export const adaptive = (runs: Run[]): Source => ({ gate: DEFAULT_GATE, next: () => pick(runs) });

/** A random half for the baseline and the rest, after `change`, for the current run. */
export function splitTask(name: string, runs: Run[], change = (run: Run) => run): Task {
  const mixed = shuffled(runs);
  const half = pick([Math.floor, Math.ceil])(runs.length / 2);
  return { name, before: fixed(mixed.slice(0, half)), after: fixed(mixed.slice(half).map(change)) };
}

export function drawnTask(name: string, runs: Run[], change = (run: Run) => run): Task {
  return { name, before: adaptive(runs), after: adaptive(runs.map(change)) };
}

export const trialOf = (
  { tools, passed, steps, tokens, error, arguments: given }: Run,
  index: number,
) => trial({ index, toolsCalled: tools, passed, steps, tokens, error, arguments: given });

/** Runs the suite, accepts the contracts that pass, runs it live again and compares. */
export async function simulate(tasks: Task[]) {
  const accepted = await runAll(tasks, 'before', new Map());
  const baseline = baselineOf(accepted.filter(({ verdict }) => verdict === 'pass'));
  const current = await runAll(tasks, 'after', baseline);
  const { drift } = compareWithBaseline(report(current), baseline, { acceptAll: false });
  return { accepted, current, drift, high: drift.filter(({ severity }) => severity === 'high') };
}

async function runAll(
  tasks: Task[],
  side: 'before' | 'after',
  baseline: ReturnType<typeof baselineOf>,
) {
  const contracts = [];
  for (const { name, [side]: source } of tasks) {
    const entry = baseline.get(name);
    const { trials, verdict } = await sampleTrials({
      gate: source.gate,
      recorded: [],
      runTrial: async (index) => ({ kind: 'done', value: trialOf(source.next(index), index) }),
      wantsFullSample: (streak) => streakDiffers(entry, entry?.hashes.input ?? '', streak),
    });
    contracts.push(contract(name, trials, { verdict, gate: source.gate }));
  }
  return contracts;
}

/** In how many of `suites` rounds the outcome holds. */
export async function countHits(suites: number, round: (at: number) => Promise<boolean>) {
  let hits = 0;
  for (let at = 0; at < suites; at++) if (await round(at)) hits++;
  return hits;
}
