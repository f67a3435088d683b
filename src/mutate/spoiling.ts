import { isObject } from '../base/json.ts';
import { subsetMismatches } from '../base/subset.ts';
import type { Contract } from '../types/contract.ts';
import type { JsonObject, JsonValue } from '../types/json.ts';
import type { TrialReport } from '../types/report.ts';
import type { ServiceRequest } from '../types/service.ts';
import type { Trace, TraceToolCall, TrialTrace } from '../types/trace.ts';

/** A passing trial, as the checks saw it and as a report shows it, which is masked. */
export interface Passed {
  trace: TrialTrace;
  shown: TrialReport;
}

export interface Subject {
  contract: Contract;
  passed: Passed[];
}

/** One way for an agent to go wrong. */
export interface Spoiling {
  description: string;
  /** The passing trials to which it applies, spoilt. None, if those trials show it to be harmless. */
  spoilt: TrialTrace[];
  /** Assertions that may catch it, best first. Asked for only if the contract's do not. */
  remedies: () => JsonObject[];
}

/** A tool call, with what its trace keeps beside it. */
export interface Step extends TraceToolCall {
  turn: number;
  withPrevious: boolean;
  unanswered: boolean;
  /** The request to a service that passed its arguments on. It is spoilt with the call. */
  request?: ServiceRequest;
}

export function stepsOf({ turns }: TrialTrace): Step[] {
  return turns.flatMap(({ trace }, turn) => {
    const steps = (trace.toolsCalled ?? []).map((name, at): Step => ({
      args: undefined,
      ...trace.toolCalls?.[at],
      name,
      turn,
      withPrevious: trace.withPrevious?.[at] ?? false,
      unanswered: trace.unanswered?.[at] ?? false,
    }));
    const size = ({ args }: Step): number => (isObject(args) ? Object.keys(args).length : 0);
    for (const request of trace.requests ?? []) {
      const [sender] = steps
        .filter((step) => !step.request && size(step) > 0)
        .filter(({ args }) => subsetMismatches(args as JsonValue, request.body).length === 0)
        .sort((a, b) => size(b) - size(a));
      if (sender) sender.request = request;
    }
    return steps;
  });
}

/** The trial with other tool calls. Each call more or less is a model call more or less. */
export function withSteps(trial: TrialTrace, steps: readonly Step[]): TrialTrace {
  const sent = new Set(stepsOf(trial).map(({ request }) => request));
  return mapTraces(trial, (trace, turn) => {
    const own = steps.filter((step) => turn === null || step.turn === turn);
    const added = own.length - (trace.toolsCalled?.length ?? 0);
    return {
      toolsCalled: own.map(({ name }) => name),
      toolCalls:
        trace.toolCalls &&
        own.map(({ name, args, result, isError }) => ({ name, args, result, isError })),
      requests: trace.requests?.filter((it) => !sent.has(it)).concat(own.flatMap(requestOf)),
      withPrevious: own.map(({ withPrevious }) => withPrevious),
      unanswered: own.map(({ unanswered }) => unanswered),
      steps: trace.steps && Math.max(1, trace.steps + added),
    };
  });
}

function requestOf({ request, args }: Step): ServiceRequest[] {
  const body = { ...(request?.body as JsonObject), ...(args as JsonObject) };
  return request ? [{ ...request, body }] : [];
}

/** Lays fields over each turn's trace, and over the whole trial's, whose `turn` is null. */
export function mapTraces(
  trial: TrialTrace,
  fields: (trace: Trace, turn: number | null) => Partial<Trace>,
): TrialTrace {
  return {
    ...trial,
    turns: trial.turns.map((it, turn) => ({
      ...it,
      trace: { ...it.trace, ...fields(it.trace, turn) },
    })),
    whole: { ...trial.whole, ...fields(trial.whole, null) },
  };
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}
