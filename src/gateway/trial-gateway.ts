import { asBlocked, InfrastructureError } from '../base/errors.ts';
import { type Choices, chooseRecording } from '../matching/choose-recording.ts';
import { openReplaySession, type ReplaySession } from '../matching/replay-session.ts';
import type { HiddenValue } from '../matching/run-values.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { CassetteSettings } from '../types/contract.ts';
import type { Fetch } from '../types/environment.ts';
import type { Call, Exchange, Miss } from '../types/exchange.ts';
import type { Outcome } from '../types/outcome.ts';
import type { WireCall } from '../wire/protocol.ts';
import { refusal } from './http/build-response.ts';
import { type HeldRequest, readRequest } from './http/read-request.ts';
import { readCallAndKeys } from './http/request-keys.ts';
import { type Admission, admitStage } from './stages/admit.ts';
import { LiveCalls } from './stages/live.ts';
import { replayStage } from './stages/replay.ts';
import { type EarlyStages, pipeline, type TrialState } from './stages/stage.ts';
import { ExchangeLog, type LoggedExchange } from './trial/exchange-log.ts';
import { TrialClock } from './trial/trial-clock.ts';
import { DONE, TrialEnding } from './trial/trial-ending.ts';
import type { Upstream } from './upstream/upstream.ts';

const ENDED = 'the trial has ended.';

export interface TrialGatewayOptions extends Admission, Choices {
  recorded: readonly Exchange[];
  /** Whether `recorded` must match strictly, whatever the settings say. */
  strict?: boolean;
  /** Asked at the end: whether calls left over in the recording are to be reported, whatever else fits. */
  isAccepted?: () => boolean;
  timeoutMs: number;
  settings: CassetteSettings;
  redactor: Redactor;
  upstream: Upstream;
  stages?: EarlyStages;
  /** Takes what is new in every trial, and means nothing, out of a request's body. */
  steady?: (body: Uint8Array) => Uint8Array;
  /** Stops the run. Every open trial listens to it, so lift its limit on listeners. */
  signal?: AbortSignal;
}

/** The `fetch` through which one track of one trial makes its calls. */
export interface TrialGateway {
  fetch: Fetch;
  /** For built-in adapters, whose preset is matched. */
  fetchFor(provider: string): Fetch;
  /** Aborted when the trial must end: its time is up, or its outcome is no longer `done`. */
  signal: AbortSignal;
  /**
   * Present time, plus the recorded time of replayed calls (overlaps once), less the time lost to
   * rate limits and retries. The time-out runs on this clock, which stops when the trial ends.
   */
  elapsed(): number;
  timedOut(): boolean;
  /** For the trial's other calls, which share its clock and its ending. */
  state: TrialState;
  /** Hides the run's secrets, among them the keys that requests have carried. */
  mask(text: string): string;
  /** Waits for calls under way to be read to their end, then gives all so far, in start order. */
  exchanges(): Promise<LoggedExchange[]>;
  close(): Promise<GatewayResult>;
}

export interface GatewayResult {
  outcome: Outcome;
  /** The trial is to be played again without its recording, whatever the outcome says. */
  restart: boolean;
  exchanges: LoggedExchange[];
  /** The first. */
  miss: Miss | null;
  missed: Call | null;
  /** To be stored; null when nothing went live, or the outcome is not `done`. */
  recording: Exchange[] | null;
  hiddenValues: HiddenValue[];
  leftOver: ReturnType<ReplaySession['leftOver']>;
  warnings: string[];
  personalData: ('emails' | 'phones')[];
}

export function openTrialGateway(options: TrialGatewayOptions): TrialGateway {
  const { redactor, upstream } = options;
  const { settings } = options;
  const session = chooseRecording(options, options, ({ recorded, strict }, questions) =>
    openReplaySession(
      recorded,
      strict ? { ...settings, match: 'strict' } : settings,
      redactor,
      questions,
    ),
  );
  const ending = new TrialEnding(redactor, () => clock.stop());
  const clock = new TrialClock(options.timeoutMs, timeOut);
  const log = new ExchangeLog(session, clock);
  const trial = { session, redactor, clock, log, ending };
  const liveCalls = new LiveCalls(trial, upstream);
  const handle = pipeline([
    ...(options.stages?.({ now: () => log.exchanges(), settled: exchanges }) ?? []),
    replayStage(trial),
    admitStage(trial, options),
    (call) => liveCalls.send(call),
  ]);
  let closing = false;

  const stopped = options.signal;
  const onStop = (): void => ending.fail('the run was stopped.');
  if (stopped?.aborted) onStop();
  stopped?.addEventListener('abort', onStop);

  function timeOut(): void {
    try {
      liveCalls.timeOut();
    } catch (cause) {
      ending.fail(cause);
    }
    // A time-out is the agent's own behaviour, to be checked like any other.
    ending.end(DONE, 'the trial timed out.');
  }

  function fetchFor(provider?: string): Fetch {
    return async (input, init) => {
      let request: HeldRequest | undefined;
      let wire: WireCall | undefined;
      try {
        request = await readRequest(input, init);
        request.caller.signal?.throwIfAborted();
        if (options.steady) request.body = options.steady(request.body);
        wire = readCallAndKeys(request, redactor);
        if (provider && wire.call.kind === 'model') wire.call.provider = provider;
        clock.check();
        const response = ending.told === null && !closing ? await handle({ request, wire }) : null;
        if (response !== null) return response;
      } catch (cause) {
        // A request that is malformed, broken off or aborted is the agent's own doing.
        if (!request && !(cause instanceof InfrastructureError)) throw cause;
        request?.caller.signal?.throwIfAborted();
        ending.fail(cause);
      }
      return refusal(ending.told ?? ENDED, wire);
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
    ending.told ??= ENDED;
    stopped?.removeEventListener('abort', onStop);
    const { outcome, restart } = ending;
    if (outcome.kind === 'done' && options.isAccepted?.() === false) session.preferUsedUp();
    const result: GatewayResult = {
      outcome,
      restart,
      exchanges: log.exchanges(),
      miss: log.miss,
      missed: log.missed,
      recording: null,
      hiddenValues: session.hiddenValues(),
      leftOver: session.leftOver(),
      warnings: session.warnings(),
      personalData: [],
    };
    if (outcome.kind !== 'done' || log.counts.live === 0) return result;
    try {
      const recording = session.recording();
      const hiddenValues = session.hiddenValues();
      return { ...result, recording, hiddenValues, personalData: session.personalData() };
    } catch (cause) {
      // The live calls could not be made safe to store.
      return { ...result, outcome: upstream.stopPaying(asBlocked(cause).reason) };
    }
  }

  return {
    fetch: fetchFor(),
    fetchFor,
    state: trial,
    signal: ending.signal,
    mask: (text) => redactor.mask(text),
    elapsed: () => clock.elapsed(),
    timedOut() {
      clock.check();
      return clock.timedOut;
    },
    exchanges,
    close,
  };
}
