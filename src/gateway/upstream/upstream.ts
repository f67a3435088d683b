import { setTimeout as sleep } from 'node:timers/promises';
import { InfrastructureError } from '../../base/errors.ts';
import { formatDuration } from '../../base/format.ts';
import { patientFetch } from '../../base/patient-fetch.ts';
import type { Fetch } from '../../types/environment.ts';
import type { Call, Usage } from '../../types/exchange.ts';
import type { ProviderFault } from '../../wire/http/faults.ts';
import type { GivenAnswer, Reading } from '../../wire/protocol.ts';
import type { HeldRequest } from '../http/read-request.ts';
import { keysOf } from '../http/request-keys.ts';
import { AccountThrottle } from './account-throttle.ts';
import { attemptCall, type CallToAttempt } from './attempt-call.ts';
import { describeFault } from './describe-fault.ts';
import { DEFAULT_PATIENCE, type Patience, planRetries } from './retry-policy.ts';

/** Taken on import: module agents get the global one pointed at the gateway. */
const realFetch = patientFetch(globalThis.fetch);

export interface UpstreamOptions {
  fetch?: Fetch;
  onWait?(ms: number, reason: string): void;
  /** Asked before each live call: a reason refuses it (a spent budget), and the trial is `error`. */
  admit?(call: Call): string | null;
  /** After each live reply of a model. */
  onSpend?(model: string, usage: Usage | null): void;
  signal?: AbortSignal;
  patience?: Partial<Patience>;
}

interface LiveCall extends CallToAttempt {
  mask: (text: string) => string;
  /** Time that a wait or a failed try takes, in moments of `performance.now()`. */
  onSetback(from: number, to: number): void;
}

interface LiveResponse {
  response: Response;
  /** Settles once the body has been read to its end. */
  answer: Promise<GivenAnswer>;
}

/** The providers, as all the trials of a run share them. */
export interface Upstream {
  /** A rejected key or spent quota, or a provider that stays down: no further live call is made to it. */
  halted(): string | null;
  /** A fault that outlasts the retries rejects this, or the `answer`, with InfrastructureError. */
  send(call: LiveCall): Promise<LiveResponse>;
}

export function createUpstream(options: UpstreamOptions = {}): Upstream {
  const { fetch = realFetch } = options;
  const patience = { ...DEFAULT_PATIENCE, ...options.patience };
  const lines = new Map<string, AccountThrottle>();
  let firstHalt: string | null = null;

  function lineFor(request: HeldRequest): AccountThrottle {
    const account = [request.url.origin, ...keysOf(request)].join(' ');
    const line = lines.get(account) ?? new AccountThrottle();
    lines.set(account, line);
    return line;
  }

  async function send(given: LiveCall): Promise<LiveResponse> {
    const signal = options.signal ? AbortSignal.any([given.signal, options.signal]) : given.signal;
    const live = { ...given, signal };
    const line = lineFor(live.request);
    const nextWait = planRetries(patience);
    for (let retryAt = 0; ;) {
      await waitForTurn(live, line, retryAt);
      const refused = options.admit?.(live.wire.call);
      if (refused) throw new InfrastructureError(refused);

      const startedAt = performance.now();
      const onBreak = (cause: unknown): never => {
        throw brokenOff(live, line, performance.now() - startedAt, cause);
      };
      const attempt = await attemptCall(fetch, live).catch(onBreak);
      if (attempt.kind === 'response') {
        const answer = attempt.reading.then((reading) => conclude(live, line, reading), onBreak);
        return { response: attempt.response, answer };
      }

      const { fault } = attempt;
      const now = performance.now();
      live.onSetback(startedAt, now);
      const wait = nextWait(fault, line.answers);
      if (wait === null) throw giveUp(live, line, fault);
      retryAt = now + wait;
      const limited = fault.kind === 'rate-limit';
      if (line.resumeAt <= now) {
        const { host } = live.request.url;
        options.onWait?.(wait, limited ? `rate limit at ${host}` : `${host} is not answering`);
      }
      if (limited) line.resumeAt = Math.max(line.resumeAt, retryAt);
    }
  }

  async function waitForTurn(
    live: LiveCall,
    line: AccountThrottle,
    retryAt: number,
  ): Promise<void> {
    for (;;) {
      live.signal.throwIfAborted();
      line.halted.throwIfAborted();
      const now = performance.now();
      const left = Math.max(retryAt, line.resumeAt) - now;
      if (left <= 0) return;
      // Spread out, so that the calls that waited together do not all arrive together.
      const wait = left + Math.random() * Math.min(left / 4, patience.backoffMs);
      live.onSetback(now, now + wait);
      const signal = AbortSignal.any([live.signal, line.halted]);
      await sleep(wait, undefined, { signal }).catch(() => undefined);
    }
  }

  /** What to throw for a try that was ended from here, as a trial's time-out does. */
  function brokenOff(
    live: LiveCall,
    line: AccountThrottle,
    afterMs: number,
    cause: unknown,
  ): unknown {
    if (!live.signal.aborted || afterMs < patience.silenceMs) return cause;
    const message = `The provider gave no whole answer in ${formatDuration(afterMs)}`;
    return giveUp(live, line, { kind: 'outage', message });
  }

  function conclude(live: LiveCall, line: AccountThrottle, reading: Reading): GivenAnswer {
    if (reading.kind === 'fault') throw giveUp(live, line, reading.fault);
    line.noteAnswer();
    const { call } = live.wire;
    if (call.kind === 'model' && reading.answer.kind === 'reply') {
      options.onSpend?.(call.model, reading.answer.reply.usage);
    }
    return reading.answer;
  }

  /** Whether no wait that a run can afford will cure it. */
  function haltsAtOnce({ kind, retryAfterMs = 0 }: ProviderFault): boolean {
    return kind === 'key' || kind === 'quota' || retryAfterMs > patience.longestWaitMs;
  }

  function giveUp(
    { request, mask }: LiveCall,
    line: AccountThrottle,
    fault: ProviderFault,
  ): unknown {
    const error = new InfrastructureError(mask(describeFault(request.url.host, fault)));
    if (fault.kind === 'rejected') return error;
    if (haltsAtOnce(fault) || line.noteFailure(request.body)) {
      line.halt(error);
      firstHalt ??= error.message;
    }
    // Every trial that a halt stops gives the same message.
    return line.halted.aborted ? line.halted.reason : error;
  }

  return { halted: () => firstHalt, send };
}
