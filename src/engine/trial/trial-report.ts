import type { Redactor } from '../../redaction/redactor.ts';
import { fingerprintOf } from '../../stats/fingerprint.ts';
import type { TrialReport } from '../../types/report.ts';
import type { TrialTrace } from '../../types/trace.ts';

export function reportTrial(
  { whole, turns, stderr }: TrialTrace,
  facts: Pick<TrialReport, 'index' | 'failures' | 'source' | 'recording'>,
): TrialReport {
  const passed = facts.failures.length === 0;
  return {
    index: facts.index,
    passed,
    fingerprint: fingerprintOf(whole),
    toolsCalled: whole.toolsCalled ?? [],
    toolsKnown: whole.toolsCalled !== null,
    output: whole.output,
    tokens: whole.tokens,
    steps: whole.steps,
    latency: Math.round(whole.latency),
    error: whole.error,
    failures: facts.failures,
    source: facts.source,
    recording: facts.recording,
    conversation: turns.map(({ input, trace }) => ({
      input,
      toolCalls: trace.toolCalls ?? trace.toolsCalled?.map((name) => ({ name, args: null })) ?? [],
      output: trace.output,
    })),
    stderr: passed ? null : stderr,
  };
}

/**
 * Masks what the user and the model wrote. It goes in as lists, since the redactor masks keys too
 * and a user's pattern must not reach the report's own, and all at once, so that a password seen in
 * a tool's arguments is hidden in the prose as well.
 */
export function maskTrial(trial: TrialReport, redactor: Redactor): TrialReport {
  const [output, error, stderr, fingerprint, toolsCalled, failures, conversation] =
    redactor.maskJson([
      trial.output,
      trial.error,
      trial.stderr,
      trial.fingerprint,
      trial.toolsCalled,
      trial.failures.map(({ assertion, message }) => [assertion, message] as const),
      trial.conversation.map(
        ({ input, toolCalls, output }) =>
          [
            input,
            toolCalls.map(({ name, args, result }) => [name, args, result] as const),
            output,
          ] as const,
      ),
    ] as const);
  return {
    ...trial,
    output,
    error,
    stderr,
    fingerprint,
    toolsCalled,
    failures: trial.failures.map((failure, at) => {
      const [assertion = '', message = ''] = failures[at] ?? [];
      return { ...failure, assertion, message };
    }),
    conversation: conversation.map(([input, calls, output]) => ({
      input,
      toolCalls: calls.map(([name, args, result]) => ({
        name,
        args,
        ...(result !== undefined && { result }),
      })),
      output,
    })),
  };
}
