import type { Behaviour, ContractReport, TrialReport } from '../types/report.ts';
import { errorKind } from './error-kind.ts';

/** What a baseline keeps of a trial. Null is unknown, or for `recording` and `error`, none. */
export interface TrialSummary {
  recording: string | null;
  passed: boolean;
  tools: string[] | null;
  steps: number | null;
  tokens: number | null;
  latency: number;
  /** The kind of error. */
  error: string | null;
  /** Under `gate: baseline`, the keys of the assertions that it broke, if any. */
  failed?: string[];
}

/** How a contract's trials have gone, for `gate: baseline`. */
export interface History {
  /** For each assertion's key, a character for each trial: `.` if it held, and `x` if not. */
  outcomes: Record<string, string>;
  /** The ids of the recordings that are counted. */
  recordings: string[];
  /** When somebody last accepted a drop. ISO 8601. */
  acceptedAt?: string;
  /** It fell short under quarantine, unaccepted, so it serves only while the quarantine lasts. */
  provisional?: true;
}

export interface BaselineEntry {
  /** The contract's name. */
  contract: string;
  hashes: ContractReport['hashes'];
  quarantined: boolean;
  /** The trials are from before it was skipped. */
  skipped?: true;
  trials: TrialSummary[];
  history?: History;
}

export function brokeAlways(trials: readonly TrialReport[]): boolean {
  return trials.some(({ failures }) => failures.some(({ always }) => always));
}

/** Whether it failed in a way that somebody could accept. */
export function isDrop({ verdict, history, trials }: ContractReport): boolean {
  return verdict === 'fail' && history !== undefined && !brokeAlways(trials);
}

export function entryOf(contract: ContractReport): BaselineEntry {
  return {
    contract: contract.name,
    hashes: { input: contract.hashes.input, rules: contract.hashes.rules },
    quarantined: contract.quarantined,
    trials: contract.trials.map(summarise),
  };
}

export function summarise(trial: TrialReport): TrialSummary {
  const failed = trial.failures.flatMap(({ key }) => key ?? []);
  return {
    recording: trial.recording?.id ?? null,
    passed: trial.passed,
    tools: trial.toolsKnown ? trial.toolsCalled : null,
    steps: trial.steps,
    tokens: trial.tokens,
    latency: Math.round(trial.latency),
    error: trial.error === null ? null : errorKind(trial.error),
    ...(failed.length > 0 && { failed }),
  };
}

/** Equal for a trial and its faithful replay. Latency is left out, as it differs on every run. */
export function identityOf(trial: TrialSummary): string {
  const { recording, passed, tools, steps, tokens, error } = trial;
  return JSON.stringify([recording, passed, tools, steps, tokens, error]);
}

/** Whether the entry was made from these very trials. Unrecorded ones go by place and result. */
export function holdsTrials(entry: BaselineEntry | undefined, contract: ContractReport): boolean {
  if (entry?.hashes.input !== contract.hashes.input) return false;
  const held = entry.trials.map(identityOf);
  const recorded = new Set(held);
  return contract.trials.every((trial, position) => {
    const identity = identityOf(summarise(trial));
    return trial.recording === null ? held[position] === identity : recorded.has(identity);
  });
}

export function behaviourOf({ trials }: BaselineEntry): Behaviour {
  const paths = new Map<string, Behaviour['paths'][number]>();
  for (const { tools } of trials) {
    if (tools === null) continue;
    const key = JSON.stringify(tools);
    paths.set(key, { tools, count: (paths.get(key)?.count ?? 0) + 1 });
  }
  return {
    trials: trials.length,
    passes: trials.filter((trial) => trial.passed).length,
    errors: trials.filter((trial) => trial.error !== null).length,
    meanTokens: knownMean(trials.map((trial) => trial.tokens)),
    meanSteps: knownMean(trials.map((trial) => trial.steps)),
    meanLatency: knownMean(trials.map((trial) => trial.latency)) ?? 0,
    paths: [...paths.values()].sort((a, b) => b.count - a.count),
  };
}

function knownMean(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? null : known.reduce((sum, value) => sum + value) / known.length;
}

/** Whether the gate gave a verdict. The trials of a contract that was cut short prove nothing. */
export function wasChecked({ verdict }: ContractReport): boolean {
  return ['pass', 'known', 'fail', 'inconclusive'].includes(verdict);
}
