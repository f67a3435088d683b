import { clip, plural } from '../../base/format.ts';
import { callsOf, nameCalls, outcomeDigest } from '../../baseline/digests.ts';
import type { BaselineEntry, TrialSummary } from '../../baseline/entry.ts';
import { quote } from '../../checks/quote.ts';
import { isToolError } from '../../checks/tool-errors.ts';
import type { ReplayChange, TrialReport } from '../../types/report.ts';
import type { TraceToolCall } from '../../types/trace.ts';

/** What a play of a trial made of its recording. Texts are masked. */
export interface Replay {
  recording: { id: string; recordedAt: string };
  /** The tool calls that it replayed before it left the recording; null if it never did. */
  callsBeforeMiss: TraceToolCall[] | null;
  /** Recorded calls that it did not make: in all, and without those that another trial made. */
  unused: { all: number; dropped: number };
  /** Recorded writes to services that it did not send. */
  unsent: string[];
  /** An answer held a value that is hidden or ignored, so the agent may have got another. */
  answersVary: boolean;
}

export interface Suspect extends Omit<ReplayChange, 'trials'> {
  /** Equal for two plays that show the same change. */
  sign: string;
  /** Equal for trials that changed in the same way. */
  group: string;
}

/** How a replay differs from what was accepted. `trial` is absent if it could not be finished. */
export function findChanges(
  entry: BaselineEntry | undefined,
  replay: Replay,
  trial: TrialReport | undefined,
): Suspect[] {
  const errors = entry ? newToolErrors(entry, replay, trial) : [];
  // A time-out depends on the machine.
  if (!trial || replay.callsBeforeMiss || trial.error?.startsWith('timed out')) return errors;

  const inPlace = entry?.trials[trial.index];
  const before =
    entry?.trials.find(({ recording }) => recording === replay.recording.id) ??
    (trial.recording === null && inPlace?.recording === null ? inPlace : undefined);
  const change =
    unusedCalls(before, replay, trial) ??
    (entry && before && otherOutcome(entry, before, replay, trial));
  return change ? [...errors, change] : errors;
}

function newToolErrors(
  { trials }: BaselineEntry,
  { recording, callsBeforeMiss }: Replay,
  trial: TrialReport | undefined,
): Suspect[] {
  const calls = callsBeforeMiss ?? (trial ? callsOf(trial) : []);
  if (!calls.some(isToolError)) return [];
  const worked = new Set(trials.flatMap(({ workingCalls }) => workingCalls?.split(' ') ?? []));
  return nameCalls(calls, recording.recordedAt)
    .filter(({ digest, failed }) => failed && worked.has(digest))
    .map(({ digest, call }) => ({
      kind: 'toolErrors',
      sign: digest,
      group: `tool ${call.name}`,
      message: `the same recorded call to ${clip(call.name, 80)} now gives an error: ${quote(call.result)}`,
    }));
}

function unusedCalls(
  before: TrialSummary | undefined,
  { unused: { dropped }, unsent }: Replay,
  trial: TrialReport,
): Suspect | undefined {
  if (dropped + unsent.length <= (before?.unusedCalls ?? 0)) return undefined;
  if (dropped === 0) {
    const message = `the agent no longer sends ${clip(unsent.join(', '), 160)} as recorded, and ${endOf(trial)}`;
    return { kind: 'replay', sign: unsent.join(), group: 'unsent', message };
  }
  // An older baseline does not count them, but its steps show whether they were made.
  if (before && before.outcome === undefined && before.steps === trial.steps) return undefined;
  return {
    kind: 'replay',
    sign: `unused ${dropped}`,
    group: 'unused',
    message: `the agent no longer makes ${plural(dropped, 'recorded model call')}, and ${endOf(trial)}`,
  };
}

function otherOutcome(
  entry: BaselineEntry,
  before: TrialSummary,
  replay: Replay,
  trial: TrialReport,
): Suspect | undefined {
  if (before.outcome === undefined || replay.answersVary) return undefined;
  const outcome = outcomeDigest(trial);
  // An agent that caches its answers may give this trial another's.
  const fitting = replay.unused.all > replay.unused.dropped ? entry.trials : [before];
  if (fitting.some((accepted) => accepted.outcome === outcome)) return undefined;
  const [was, now] = [before.tools ?? [], trial.toolsCalled].map(
    (tools) => tools.join(', ') || 'no tool',
  );
  const what =
    was === now ? endOf(trial) : `calls ${clip(now ?? '', 160)}, not ${clip(was ?? '', 160)}`;
  return {
    kind: 'replay',
    sign: outcome,
    group: trial.error === null && was === now ? 'answer' : 'path',
    message: `the same recorded answers now lead elsewhere: the agent ${what}`,
  };
}

function endOf({ error, output }: TrialReport): string {
  return error === null ? `answers ${quote(output)}` : `fails with ${quote(error)}`;
}
