import { setTimeout as sleep } from 'node:timers/promises';
import { lookUp } from '../../base/collections.ts';
import { InfrastructureError } from '../../base/errors.ts';
import { formatDuration } from '../../base/format.ts';
import { patientFetch } from '../../base/patient-fetch.ts';
import type { Fetch } from '../../types/environment.ts';
import type { Call } from '../../types/exchange.ts';
import type { Blocked } from '../../types/outcome.ts';
import type { ProviderFault } from '../../wire/http/faults.ts';
import { type BilledUsage, billedUsage } from '../../wire/model/usage.ts';
import type { GivenAnswer, Reading } from '../../wire/protocol.ts';
import { checkRegion } from '../clouds/hosts.ts';
import { signAgain } from '../clouds/sign-again.ts';
import { keysOf } from '../http/request-keys.ts';
import { AccountThrottle } from './account-throttle.ts';
import { attemptCall, type CallToAttempt } from './attempt-call.ts';
import { DEFAULT_PATIENCE, type Patience, planRetries } from './retry-policy.ts';

/** Taken on import: module agents get the global one pointed at the gateway. */
const realFetch = patientFetch(globalThis.fetch);

const REMEDIES: Record<ProviderFault['kind'], string> = {
  key: 'Check the API key, and that it may use this model.',
  quota: 'Add credit or raise the limit, then run again.',
  'rate-limit': 'It lasts too long to wait out: run again later, or with a lower concurrency.',
  outage: "Check the base URL and the provider's status, then run again.",
  cut: 'Run again.',
  rejected: '',
};

/** The provider would not serve this one call, though it may serve others. */
export class RejectedCall extends InfrastructureError {}

export interface UpstreamOptions {
  fetch?: Fetch;
  onWait?(ms: number, reason: string): void;
  /** Asked before each live call: a reason refuses it (a spent budget), and the trial is `error`. */
  admit?(call: Call): string | null;
  /** After each live reply of a model. */
  onSpend?(model: string, usage: BilledUsage | null): void;
  signal?: AbortSignal;
  patience?: Partial<Patience>;
}

interface LiveCall extends CallToAttempt {
  mask: (text: string) => string;
  addSecret: (value: string) => void;
  /** Time that a wait or a failed try takes, in moments of `performance.now()`. */
  onSetback(from: number, to: number): void;
}

interface SentCall {
  response: Response;
  /** Settles once the body has been read to its end. */
  answer: Promise<GivenAnswer>;
}

/** The providers, as all the trials of a run share them. */
export interface Upstream {
  /** A rejected key or spent quota, or a provider that stays down: no further live call is made to it. */
  halted(): string | null;
  /** For a trial that was paid for and cannot be stored: the next would most likely go the same way. */
  stopPaying(cause: string): Blocked;
  /** Why `stopPaying` was first called. */
  stopped(): string | null;
  /** A fault that outlasts the retries rejects this, or the `answer`, with InfrastructureError. */
  send(call: LiveCall): Promise<SentCall>;
}

export function createUpstream(options: UpstreamOptions = {}): Upstream {
  const { fetch = realFetch } = options;
  const patience = { ...DEFAULT_PATIENCE, ...options.patience };
  const throttles = new Map<string, AccountThrottle>();
  let firstHalt: string | null = null;
  let stopped: string | null = null;

  async function send(given: LiveCall): Promise<SentCall> {
    const signal = options.signal ? AbortSignal.any([given.signal, options.signal]) : given.signal;
    const live = { ...given, signal };
    checkRegion(live.request.url);
    const account = [live.request.url.origin, ...keysOf(live.request)].join(' ');
    const throttle = lookUp(throttles, account, () => new AccountThrottle());
    const nextWait = planRetries(patience);
    for (let retryAt = 0; ;) {
      await waitForTurn(live, throttle, retryAt);
      const refused = stopped ?? options.admit?.(live.wire.call);
      if (refused) throw new InfrastructureError(refused);

      // For each try, since a signature expires.
      const request = await signAgain(live.request, live.addSecret);
      const startedAt = performance.now();
      const onBreak = (cause: unknown): never => {
        throw brokenOff(live, throttle, performance.now() - startedAt, cause);
      };
      const attempt = await attemptCall(fetch, { ...live, request }).catch(onBreak);
      if (attempt.kind === 'response') {
        const answer = attempt.reading.then(
          (reading) => conclude(live, throttle, reading),
          onBreak,
        );
        return { response: attempt.response, answer };
      }

      const { fault } = attempt;
      const now = performance.now();
      live.onSetback(startedAt, now);
      const wait = nextWait(fault, throttle.answers);
      if (wait === null) throw giveUp(live, throttle, fault);
      retryAt = now + wait;
      const limited = fault.kind === 'rate-limit';
      if (throttle.resumeAt <= now) {
        const { host } = live.request.url;
        options.onWait?.(wait, limited ? `rate limit at ${host}` : `${host} is not answering`);
      }
      if (limited) throttle.resumeAt = Math.max(throttle.resumeAt, retryAt);
    }
  }

  async function waitForTurn(
    live: LiveCall,
    throttle: AccountThrottle,
    retryAt: number,
  ): Promise<void> {
    for (;;) {
      live.signal.throwIfAborted();
      throttle.halted.throwIfAborted();
      const now = performance.now();
      const left = Math.max(retryAt, throttle.resumeAt) - now;
      if (left <= 0) return;
      // Spread out, so that the calls that waited together do not all arrive together.
      const wait = left + Math.random() * Math.min(left / 4, patience.backoffMs);
      live.onSetback(now, now + wait);
      const signal = AbortSignal.any([live.signal, throttle.halted]);
      await sleep(wait, undefined, { signal }).catch(() => undefined);
    }
  }

  /** What to throw for a try that was ended from here, as a trial's time-out does. */
  function brokenOff(
    live: LiveCall,
    throttle: AccountThrottle,
    afterMs: number,
    cause: unknown,
  ): unknown {
    if (!live.signal.aborted || afterMs < patience.silenceMs) return cause;
    const message = `The provider gave no whole answer in ${formatDuration(afterMs)}`;
    return giveUp(live, throttle, { kind: 'outage', message });
  }

  function conclude(live: LiveCall, throttle: AccountThrottle, reading: Reading): GivenAnswer {
    if (reading.kind === 'fault') throw giveUp(live, throttle, reading.fault);
    throttle.noteAnswer();
    const { call } = live.wire;
    if (call.kind === 'model' && reading.answer.kind === 'reply') {
      options.onSpend?.(call.model, billedUsage(reading.answer.reply));
    }
    return reading.answer;
  }

  function giveUp(
    { request, mask }: LiveCall,
    throttle: AccountThrottle,
    fault: ProviderFault,
  ): unknown {
    const message = mask(describeFault(request.url.host, fault));
    if (fault.kind === 'rejected') return new RejectedCall(message);
    const error = new InfrastructureError(message);
    const { kind, retryAfterMs = 0 } = fault;
    const pastWaiting = kind === 'key' || kind === 'quota' || retryAfterMs > patience.longestWaitMs;
    if (pastWaiting || throttle.noteFailure(request.body)) {
      throttle.halt(error);
      firstHalt ??= error.message;
    }
    // Every trial that a halt stops gives the same message.
    return throttle.halted.aborted ? throttle.halted.reason : error;
  }

  function stopPaying(cause: string): Blocked {
    stopped ??= `Live calls were stopped, since a trial could not be stored: ${cause}`;
    return { kind: 'error', reason: stopped };
  }

  return { halted: () => firstHalt, stopped: () => stopped, stopPaying, send };
}

/** The place, the cause and the way out. It quotes the provider, so it must be masked. */
function describeFault(host: string, { kind, message, retryAfterMs }: ProviderFault): string {
  const asked = retryAfterMs ? ` It asks for a wait of ${formatDuration(retryAfterMs)}.` : '';
  return `${host}: ${message.replace(/\.$/, '')}.${asked} ${REMEDIES[kind]}`.trimEnd();
}
