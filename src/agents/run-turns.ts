import { addAbortListener } from 'node:events';
import { sum } from '../base/collections.ts';
import { InfrastructureError, messageOf } from '../base/errors.ts';
import type { TrialGateway } from '../gateway/trial-gateway.ts';
import type { Exchange } from '../types/exchange.ts';
import type { Ending, HistoryMessage, Trace, TrialTrace, UserMove } from '../types/trace.ts';
import type { Trial } from './agent.ts';
import { withMcpCalls } from './trace/mcp-calls.ts';
import { type Observed, readTraffic } from './trace/read-traffic.ts';
import { buildTrace, hasNames, type ReportedTrace } from './trace/reported-trace.ts';
import { takeUnrecordedApi } from './trace/unread-calls.ts';

/** One trial of an adapter. */
export interface Conversation {
  /** Never throws. A rejection is the agent's error, unless it is an `InfrastructureError`. */
  say(input: string, history: HistoryMessage[]): Promise<ReportedTrace>;
  /** Waits for the calls that the agent makes once it has answered. */
  afterReply?(isLast: boolean): Promise<void>;
  /** Ends whatever still runs, and gives the agent's standard error. */
  end?(): Promise<string>;
}

interface FinishedTurn {
  input: string;
  reported: ReportedTrace;
  elapsed: number;
  traffic: Exchange[];
  unrecordedApi: string | undefined;
  /** How many requests to services came before it. */
  requestsBefore: number;
}

/** Plays a trial's inputs and then its user's, until one ends in an error, and reads its trace. */
export async function runTurns(trial: Trial, conversation: Conversation): Promise<TrialTrace> {
  const { inputs, user, gateway } = trial;
  const requests = trial.services?.requests;
  const finished: FinishedTurn[] = [];
  let stderr: string | undefined;
  let ending: Ending | undefined;
  let seen = 0;
  const newTraffic = async (isLast: boolean): Promise<Exchange[]> => {
    await conversation.afterReply?.(isLast);
    const traffic = (await gateway.exchanges()).slice(seen);
    seen += traffic.length;
    return traffic;
  };
  try {
    for (;;) {
      const input = inputs[finished.length] ?? (await nextMove(trial, finished));
      if (typeof input !== 'string') {
        ending = input;
        // Only now is it known which turn was the last.
        if (ending) finished.at(-1)?.traffic.push(...(await newTraffic(true)));
        break;
      }
      const history = historyOf(trial, finished);
      const requestsBefore = requests?.length ?? 0;
      const start = gateway.elapsed();
      const answer = gateway.signal.aborted ? null : conversation.say(input, history);
      const reported = await answerOrEnd(gateway, answer);
      const elapsed = gateway.elapsed() - start;
      const traffic = await newTraffic(!user && finished.length === inputs.length - 1);
      finished.push({
        input,
        reported,
        elapsed,
        traffic,
        requestsBefore,
        unrecordedApi: takeUnrecordedApi(gateway),
      });
      if (!reported.error) continue;
      ending = user && { reason: 'error' };
      break;
    }
  } finally {
    stderr = await conversation.end?.();
    await trial.services?.settle();
  }
  const traffic = readTraffic(finished.map((turn) => turn.traffic));
  const traces = finished.map((turn, at) => ({
    ...traceOf(
      turn,
      turn.unrecordedApi === undefined ? traffic?.turns[at] : { unreadApi: turn.unrecordedApi },
    ),
    ...(requests && {
      requests: requests.slice(turn.requestsBefore, finished[at + 1]?.requestsBefore),
    }),
  }));
  const turns = withMcpCalls(
    traces,
    finished.map((turn) => turn.traffic),
  ).map((trace, at) => ({ input: finished[at]?.input ?? '', trace }));
  return {
    turns,
    whole: { ...joinTraces(turns.map(({ trace }) => trace)), ...(requests && { requests }) },
    declaredTools: traffic?.declaredTools ?? null,
    toolSchemas: traffic?.toolSchemas,
    ...(ending && { ending }),
    stderr: stderr || null,
  };
}

async function nextMove(trial: Trial, finished: FinishedTurn[]): Promise<UserMove | undefined> {
  const { user } = trial;
  if (user && finished.length >= user.maxTurns) return { reason: 'maxTurns' };
  return user?.next?.(historyOf(trial, finished), finished.length);
}

/** A new copy each time, since an agent may change what it is given. */
function historyOf({ messages = [] }: Trial, finished: FinishedTurn[]): HistoryMessage[] {
  return [
    ...messages.map((message) => ({ ...message })),
    ...finished.flatMap((turn): HistoryMessage[] => [
      { role: 'user', content: turn.input },
      { role: 'assistant', content: turn.reported.output ?? '' },
    ]),
  ];
}

/** The agent's answer, or how the trial ended without one. It need not heed the signal. */
async function answerOrEnd(
  gateway: TrialGateway,
  answer: Promise<ReportedTrace> | null,
): Promise<ReportedTrace> {
  const { signal } = gateway;
  let listening: Disposable | undefined;
  try {
    const reported = await new Promise<ReportedTrace>((resolve, reject) => {
      listening = addAbortListener(signal, reject);
      answer?.then(resolve, reject);
    });
    if (!gateway.timedOut()) return reported;
  } catch (thrown) {
    if (!signal.aborted) {
      if (thrown instanceof InfrastructureError) throw thrown;
      return { error: messageOf(thrown) || 'the agent threw an error with no message' };
    }
  } finally {
    listening?.[Symbol.dispose]();
  }
  return {
    error: gateway.timedOut()
      ? "timed out: the agent did not finish within the contract's timeout"
      : 'the trial was ended early',
  };
}

function traceOf(
  { reported, elapsed, traffic }: FinishedTurn,
  observed?: Partial<Observed>,
): Trace {
  // A replayed call is instant to an agent that times itself; `elapsed` counts its recorded time.
  const leastLatency = traffic.length > 0 ? elapsed : 0;
  const latency = Math.round(Math.max(reported.latency ?? elapsed, leastLatency));
  const toolCalls = observedCalls(reported, observed?.toolCalls ?? null);
  const trace = buildTrace(reported, latency, { ...observed, toolCalls });
  const { withPrevious, unanswered, unreadApi, cutOff, toolCalls: seen } = observed ?? {};
  const sameCalls = seen && trace.toolsCalled && hasNames(seen, trace.toolsCalled);
  return {
    ...trace,
    withPrevious: sameCalls ? withPrevious : undefined,
    unanswered: seen === trace.toolCalls ? unanswered : undefined,
    unreadApi,
    cutOff,
  };
}

/** The tool calls seen in the model's replies, unless the agent reported other tool names. */
function observedCalls(
  { toolsCalled }: ReportedTrace,
  calls: Trace['toolCalls'],
): Trace['toolCalls'] {
  if (toolsCalled?.length === 0) return [];
  return calls && (!toolsCalled || hasNames(calls, toolsCalled)) ? calls : null;
}

function joinTraces(traces: Trace[]): Trace {
  const known = <T>(values: (T | null)[]): T[] | null =>
    values.every((value) => value !== null) ? values : null;
  const total = (values: (number | null)[]): number | null =>
    values.every((value) => value !== null) ? sum(values) : null;
  const joinFlags = (key: 'withPrevious' | 'unanswered'): boolean[] | undefined =>
    traces.some((trace) => trace[key])
      ? traces.flatMap((trace) => trace[key] ?? trace.toolsCalled?.map(() => false) ?? [])
      : undefined;
  return {
    output: traces.at(-1)?.output ?? '',
    error: traces.at(-1)?.error ?? null,
    latency: sum(traces, ({ latency }) => latency),
    toolsCalled: known(traces.map(({ toolsCalled }) => toolsCalled))?.flat() ?? null,
    toolCalls: known(traces.map(({ toolCalls }) => toolCalls))?.flat() ?? null,
    tokens: total(traces.map(({ tokens }) => tokens)),
    steps: total(traces.map(({ steps }) => steps)),
    withPrevious: joinFlags('withPrevious'),
    unanswered: joinFlags('unanswered'),
    unreadApi: traces.find(({ toolsCalled }) => toolsCalled === null)?.unreadApi,
  };
}
