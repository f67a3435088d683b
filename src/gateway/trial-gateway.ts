import { InfrastructureError } from '../base/errors.ts';
import { formatDuration } from '../base/format.ts';
import { openReplaySession } from '../matching/replay-session.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { CassetteSettings } from '../types/contract.ts';
import type { Fetch } from '../types/environment.ts';
import type { Call, Miss, Exchange } from '../types/exchange.ts';
import type { WireCall } from '../wire/protocol.ts';
import { protocolOf } from '../wire/protocols.ts';
import { refusal, replayedResponse } from './http/build-response.ts';
import { type HeldRequest, readRequest } from './http/read-request.ts';
import { carriesDummyKey, readCallAndKeys } from './http/request-keys.ts';
import { LiveCalls } from './stages/live-calls.ts';
import { type LoggedExchange, ExchangeLog } from './trial/exchange-log.ts';
import { TrialClock } from './trial/trial-clock.ts';
import { type Outcome, TrialEnding } from './trial/trial-ending.ts';
import type { Upstream } from './upstream/upstream.ts';

export type { LoggedExchange };

export interface TrialGatewayOptions {
  recorded: readonly Exchange[];
  /** Whether a call that matches no recorded turn may go to the provider. */
  live: boolean;
  timeoutMs: number;
  settings: CassetteSettings;
  redactor: Redactor;
  upstream: Upstream;
  /** Stops the run. Every open trial listens to it, so lift its limit on listeners. */
  signal?: AbortSignal;
}

export interface TrialGateway {
  fetch: Fetch;
  /** For built-in adapters, whose preset is matched. */
  fetchFor(provider: string): Fetch;
  /** Aborted when the trial must end: its time is up, or its outcome is no longer `done`. */
  signal: AbortSignal;
  /**
   * Present time, plus the recorded time of replayed turns (overlaps once), less the time lost to
   * rate limits and retries. The time-out runs on this clock, which stops when the trial ends.
   */
  elapsed(): number;
  timedOut(): boolean;
  /** Hides the run's secrets, among them the keys that requests have carried. */
  mask(text: string): string;
  /** Waits for calls under way to be read to their end, then gives all so far, in start order. */
  exchanges(): Promise<LoggedExchange[]>;
  close(): Promise<GatewayResult>;
}

export interface GatewayResult {
  outcome: Outcome;
  exchanges: LoggedExchange[];
  /** The first. */
  miss: Miss | null;
  /** To be stored; null when nothing went live, or the outcome is not `done`. */
  recording: Exchange[] | null;
  warnings: string[];
  personalData: ('emails' | 'phones')[];
}

export function openTrialGateway(options: TrialGatewayOptions): TrialGateway {
  const { timeoutMs, redactor, upstream } = options;
  const tape = openReplaySession(options.recorded, options.settings, redactor);
  const ending = new TrialEnding(redactor, () => clock.stop());
  const clock = new TrialClock(timeoutMs, timeOut);
  const log = new ExchangeLog(tape, clock);
  const liveCalls = new LiveCalls({ upstream, redactor, clock, log, ending });
  let firstMiss: Miss | null = null;
  let timedOut = false;
  let closing = false;

  const stopped = options.signal;
  const onStop = (): void => ending.fail('the run was stopped.');
  if (stopped?.aborted) onStop();
  stopped?.addEventListener('abort', onStop);

  function timeOut(): void {
    timedOut = true;
    try {
      liveCalls.timeOut(timeoutMs);
    } catch (cause) {
      ending.fail(cause);
    }
    ending.timeOut();
  }

  /** A call that was cut off by a shorter time-out says nothing about what happens under this one. */
  function outgrownTimeout({ answer }: Exchange): number | null {
    return answer.kind === 'unanswered' && answer.timeoutMs < timeoutMs ? answer.timeoutMs : null;
  }

  /** Null when the call ends the trial. */
  function route(request: HeldRequest, wire: WireCall): Response | Promise<Response> | null {
    const found = tape.find(wire.call);
    if (found.kind === 'hit') {
      const earlierTimeout = outgrownTimeout(found.exchange);
      if (earlierTimeout === null) return replay(wire, found.exchange);
      const [expected, actual] = [formatDuration(earlierTimeout), formatDuration(timeoutMs)];
      firstMiss ??= {
        turn: log.started,
        changes: [{ path: 'timeout', expected, actual }],
        hint: null,
      };
    } else {
      firstMiss ??= found.miss;
    }

    if (!options.live) ending.goStale('not-allowed');
    else if (carriesDummyKey(request)) ending.goStale('no-key');
    else if (!canContinueLive(wire.call)) ending.restart();
    else return liveCalls.send(request, wire);
    return null;
  }

  function canContinueLive(call: Call): boolean {
    return (
      log.counts.replayed === 0 ||
      (tape.canContinueLive() && !protocolOf(call).needsProviderState(call))
    );
  }

  function replay(wire: WireCall, turn: Exchange): Response | null {
    const { answer } = turn;
    // In place, since this is the turn that the tape keeps for the new recording.
    turn.startMs = log.placeReplayed(turn.startMs);
    clock.addReplayed(turn);
    if (answer.kind === 'unanswered' || timedOut) {
      log.addReplayed({ ...turn, answer: { kind: 'unanswered', timeoutMs } });
      clock.runOut();
      return null;
    }
    log.addReplayed(turn);
    return replayedResponse(wire, answer);
  }

  function fetchFor(provider?: string): Fetch {
    return async (input, init) => {
      let request: HeldRequest | undefined;
      let wire: WireCall | undefined;
      try {
        request = await readRequest(input, init);
        request.caller.signal?.throwIfAborted();
        wire = withProvider(readCallAndKeys(request, redactor), provider);
        clock.check();
        const response = ending.reason === null && !closing ? await route(request, wire) : null;
        if (response !== null) return response;
      } catch (cause) {
        // A request that is malformed, broken off or aborted is the agent's own doing.
        if (!request && !(cause instanceof InfrastructureError)) throw cause;
        request?.caller.signal?.throwIfAborted();
        ending.fail(cause);
      }
      return refusal(ending.reason ?? 'the trial has ended.', wire);
    };
  }

  async function exchanges(): Promise<LoggedExchange[]> {
    await liveCalls.settle();
    return log.exchanges();
  }

  async function close(): Promise<GatewayResult> {
    closing = true;
    await liveCalls.settle();
    clock.stop();
    ending.close();
    stopped?.removeEventListener('abort', onStop);
    const { outcome } = ending;
    const result: GatewayResult = {
      outcome,
      exchanges: log.exchanges(),
      miss: firstMiss,
      recording: null,
      warnings: tape.warnings(),
      personalData: [],
    };
    if (outcome.kind !== 'done' || log.counts.live === 0) return result;
    try {
      return { ...result, recording: tape.recording(), personalData: tape.personalData() };
    } catch (cause) {
      if (!(cause instanceof InfrastructureError)) throw cause;
      return { ...result, outcome: { kind: 'unrecordable', message: cause.message } };
    }
  }

  return {
    fetch: fetchFor(),
    fetchFor,
    signal: ending.signal,
    mask: (text) => redactor.mask(text),
    elapsed: () => clock.elapsed(),
    timedOut() {
      clock.check();
      return timedOut;
    },
    exchanges,
    close,
  };
}

function withProvider(wire: WireCall, provider: string | undefined): WireCall {
  if (provider === undefined || wire.call.kind !== 'model') return wire;
  return { ...wire, call: { ...wire.call, provider } };
}
