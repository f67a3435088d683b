import type { Redactor } from '../../redaction/redactor.ts';
import { fingerprintOf } from '../../stats/fingerprint.ts';
import type { TrialReport } from '../../types/report.ts';
import type { ServiceRequest } from '../../types/service.ts';
import type { TrialTrace } from '../../types/trace.ts';
import { mapFields } from '../../wire/fields.ts';

export function reportTrial(
  { whole, turns, ending, stderr }: TrialTrace,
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
      ...(trace.requests?.length ? { requests: trace.requests.map(forReport) } : {}),
      output: trace.output,
    })),
    ...(ending && { ending }),
    stderr: passed ? null : stderr,
  };
}

/**
 * Masks what the user and the model wrote, and not the report's own keys and words. All at once, so
 * that a password seen in a tool's arguments is hidden in the prose as well.
 */
export function maskTrial(trial: TrialReport, redactor: Redactor): TrialReport {
  return redactor.maskWithin((mask) => ({
    ...mapFields(trial, ['output', 'error', 'stderr', 'fingerprint', 'toolsCalled'], mask),
    failures: trial.failures.map((failure) => mapFields(failure, ['assertion', 'message'], mask)),
    ...(trial.ending?.note && { ending: mapFields(trial.ending, ['note'], mask) }),
    conversation: trial.conversation.map((turn) => ({
      ...mapFields(turn, ['input', 'output'], mask),
      toolCalls: turn.toolCalls.map((call) => mapFields(call, ['name', 'args', 'result'], mask)),
      ...(turn.requests && {
        requests: turn.requests.map((each) => mapFields(each, ['path', 'body'], mask)),
      }),
    })),
  }));
}

/** What an MCP tool gave back is among the tool calls. */
function forReport({
  tool: _tool,
  afterExchanges: _after,
  ...request
}: ServiceRequest): ServiceRequest {
  return request;
}
