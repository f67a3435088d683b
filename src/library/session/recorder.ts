import pLimit from 'p-limit';
import { createGrowingRedaction } from '../../redaction/growing-redaction.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Call, Exchange } from '../../types/exchange.ts';
import type { GivenAnswer } from '../../wire/protocol.ts';
import { applyRules } from '../redaction/apply-rules.ts';
import { type NotedExchange, type Notes, viewOf } from '../store/exchange.ts';
import type { CassetteOptions, CassetteStore, CostCalculator } from '../types.ts';
import { hashPersonalData, maskedRequest } from './request.ts';

export interface LiveAnswer {
  answer: GivenAnswer;
  /** An outage, a rate limit or a rejected key. */
  fault?: boolean;
  streamed?: true;
}

/** Call it as a live call starts, and its result when that has ended. */
export type Recorder = (call: Call, provider: string) => (outcome: LiveAnswer) => Promise<void>;

export function openRecorder(
  store: CassetteStore,
  options: CassetteOptions,
  redactor: Redactor,
): Recorder {
  const { name, fingerprint, calculateCost } = options;
  const createdAt = new Date().toISOString();
  const openedAt = performance.now();
  const redactNext = createGrowingRedaction(redactor.createScanner());
  /** In the order that they ended. */
  const entries: { order: number; exchange: NotedExchange }[] = [];
  let started = 0;
  const oneAtATime = pLimit(1);

  function add(real: Exchange, order: number, notes: Notes): NotedExchange {
    const redacted = redactNext(real);
    for (const [at, entry] of entries.entries()) {
      const redone = redacted[at];
      if (redone && redone !== entry.exchange.turn)
        entry.exchange = { ...entry.exchange, turn: redone };
    }
    const exchange = { turn: redacted.at(-1) ?? real, ...notes };
    entries.push({ order, exchange });
    return exchange;
  }

  function write(provider: string): Promise<void> {
    const turns = entries
      .toSorted((a, b) => a.order - b.order)
      .map(({ exchange }, index) => viewOf(exchange, index));
    return oneAtATime(() =>
      store.write({
        schemaVersion: 2,
        name,
        createdAt,
        updatedAt: new Date().toISOString(),
        turns,
        metadata: {
          ...options.metadata,
          provider,
          fingerprint: fingerprint ? 'custom' : 'default',
        },
      }),
    );
  }

  return (real, provider) => {
    // Before the call is paid for, since a rule or a fingerprint may throw.
    const ruled = applyRules(real, options.redaction ?? {});
    const { call } = ruled;
    const notes: Notes = {
      fingerprint: fingerprint?.(maskedRequest(call, redactor)),
      personalData: options.match === 'strict' ? hashPersonalData(call) : undefined,
    };
    const order = started++;
    const startMs = Math.round(performance.now() - openedAt);

    return async ({ answer, fault, streamed }) => {
      const latencyMs = Math.max(0, Math.round(performance.now() - openedAt) - startMs);
      const ended = { call, answer: ruled.hide(answer), startMs, latencyMs };
      const exchange = add(ended, order, { ...notes, streamed });
      // A fault is saved only with a later answer, or one run without a key would be replayed for good.
      if (fault) return;
      if (calculateCost && answer.kind === 'reply')
        exchange.costUsd = costOf(exchange, calculateCost);
      await write(provider);
    };
  };
}

function costOf(exchange: NotedExchange, calculateCost: CostCalculator): number | undefined {
  const { request, response } = viewOf(exchange, 0);
  const cost = calculateCost({ request, response });
  if (cost === undefined || (Number.isFinite(cost) && cost >= 0)) return cost;
  throw new Error(
    `calculateCost gave ${String(cost)}; expected a finite number, 0 or more, or undefined.`,
  );
}
