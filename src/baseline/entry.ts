import { sum } from '../base/collections.ts';
import { isToolError } from '../checks/tool-errors.ts';
import type { Behaviour, ContractReport, ToolArguments, TrialReport } from '../types/report.ts';
import { lacksArguments, movesArgument } from './arguments/values.ts';
import { callsOf, nameCalls, outcomeDigest } from './digests.ts';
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
  /** The tools that gave an error. Absent where that is unknown, as in older files. */
  toolErrors?: string[];
  /** Absent where they are unknown, as in older files. */
  arguments?: ToolArguments;
  /** For a recorded trial: digests of where it led, and of each tool call that gave no error. */
  outcome?: string;
  workingCalls?: string;
  unusedCalls?: number;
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
    trials: contract.trials.map((trial) => ({ ...summarise(trial), ...digestsOf(trial) })),
  };
}

function digestsOf(
  trial: TrialReport,
): Pick<TrialSummary, 'outcome' | 'workingCalls' | 'unusedCalls'> {
  const { recording, unusedCalls } = trial;
  const calls = recording ? nameCalls(callsOf(trial), recording.recordedAt) : [];
  const working = calls.flatMap(({ digest, failed }) => (failed ? [] : digest)).join(' ');
  return {
    ...(recording && { outcome: outcomeDigest(trial) }),
    ...(working !== '' && { workingCalls: working }),
    ...(unusedCalls && { unusedCalls }),
  };
}

/** Whether an update has something to add to an entry that an earlier release wrote. */
export function isIncomplete({ trials }: BaselineEntry, contract: ContractReport): boolean {
  return (
    trials.some(({ recording, outcome }) => recording !== null && outcome === undefined) ||
    lacksArguments(trials, contract.trials)
  );
}

export function summarise(trial: TrialReport): TrialSummary {
  const calls = callsOf(trial);
  const toolErrors = [...new Set(calls.filter(isToolError).map(({ name }) => name))];
  const showsResults = calls.some(({ result }) => result !== undefined) || calls.length === 0;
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
    ...(trial.toolsKnown && showsResults && { toolErrors }),
    ...(trial.arguments && { arguments: trial.arguments }),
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
    if (trial.recording === null ? held[position] !== identity : !recorded.has(identity))
      return false;
    const kept = entry.trials[trial.recording === null ? position : held.indexOf(identity)];
    if (movesArgument(entry.trials, kept, trial)) return false;
    // Only then, or an answer that holds something random would rewrite the file at every update.
    const changed = contract.replayChanges?.some(({ trials }) => trials.includes(trial.index));
    if (!changed && !trial.unusedCalls) return true;
    const now = digestsOf(trial);
    if (kept?.unusedCalls !== now.unusedCalls) return false;
    return !changed || (kept?.outcome === now.outcome && kept?.workingCalls === now.workingCalls);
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
  return known.length === 0 ? null : sum(known) / known.length;
}

/** Whether the gate gave a verdict. The trials of a contract that was cut short prove nothing. */
export function wasChecked({ verdict }: ContractReport): boolean {
  return ['pass', 'known', 'fail', 'inconclusive'].includes(verdict);
}
