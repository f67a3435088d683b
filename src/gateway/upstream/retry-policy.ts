import type { ProviderFault } from '../../wire/http/faults.ts';

export interface Patience {
  /** The first wait when the provider names none. Each further one is twice as long. */
  backoffMs: number;
  /** A provider that asks for a longer wait is out of quota for this run. */
  longestWaitMs: number;
  /** A call left unanswered for this long counts towards its provider being down. */
  silenceMs: number;
}

export const DEFAULT_PATIENCE: Patience = {
  backoffMs: 500,
  longestWaitMs: 120_000,
  silenceMs: 60_000,
};

const INCURABLE: ProviderFault['kind'][] = ['key', 'quota', 'rejected'];
const OUTAGE_RETRIES = 4;
/** By default these wait 96 s in all, which outlasts a limit by the minute. */
const RATE_LIMIT_RETRIES = 8;
const MOST_RETRIES = 30;
const MOST_DOUBLINGS = 6;

/** The wait that a response's headers ask for. */
export function retryAfterMs(headers: Headers, now: number): number | undefined {
  const isNumber = (text: string): boolean => /^\d+(\.\d+)?$/.test(text);
  const ms = headers.get('retry-after-ms') ?? '';
  if (isNumber(ms)) return Number(ms);
  const after = headers.get('retry-after') ?? '';
  if (isNumber(after)) return Number(after) * 1000;
  const date = Date.parse(after);
  return Number.isNaN(date) ? undefined : Math.max(0, date - now);
}

/**
 * One call's retries. The function gives the wait before the next, or null when there is none.
 * `answers` counts the provider's answers to any call: while it rises, a rate limit is a queue that
 * moves, and the call keeps its place.
 */
export function planRetries(
  patience: Patience,
): (fault: ProviderFault, answers: number) => number | null {
  let outages = 0;
  let limits = 0;
  let retries = 0;
  let answersBefore = 0;
  return (fault, answers) => {
    if (INCURABLE.includes(fault.kind)) return null;
    if (answers > answersBefore) limits = 0;
    answersBefore = answers;
    const limited = fault.kind === 'rate-limit';
    const round = limited ? limits++ : outages++;
    if (round >= (limited ? RATE_LIMIT_RETRIES : OUTAGE_RETRIES)) return null;
    if (retries++ >= MOST_RETRIES) return null;

    const backoff = patience.backoffMs * 2 ** Math.min(round, MOST_DOUBLINGS);
    // Without a floor, a provider that keeps asking for 0 ms would use up the retries at once.
    const wait = Math.max(fault.retryAfterMs ?? backoff, backoff / 8);
    return wait > patience.longestWaitMs ? null : wait;
  };
}
