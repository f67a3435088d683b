import type { LoggedExchange } from '../../gateway/trial/exchange-log.ts';
import type { Price } from '../../types/contract.ts';
import type { ContractReport, Report, Spend } from '../../types/report.ts';
import { type BilledUsage, billedUsage } from '../../wire/model/usage.ts';

export type Pricing = Readonly<Record<string, Price>>;

/** By the name of the track. */
export type TrackSpend = Map<string, Spend>;

export const NO_SPEND: Spend = {
  liveCalls: 0,
  replayedCalls: 0,
  liveTokens: 0,
  replayedTokens: 0,
  liveCost: 0,
  replayedCost: 0,
};

export function priceOf(pricing: Pricing, model: string): Price | undefined {
  return Object.hasOwn(pricing, model) ? pricing[model] : undefined;
}

/** Null when the price or the usage is unknown. */
export function costOf(pricing: Pricing, model: string, usage: BilledUsage | null): number | null {
  const price = priceOf(pricing, model);
  if (!price || !usage) return null;
  const { input, output, cacheRead = 0, cacheWrite = 0 } = usage;
  const forCache =
    cacheRead * ((price.cachedInput ?? price.input) - price.input) +
    cacheWrite * ((price.cacheWrite ?? price.input) - price.input);
  return (input * price.input + output * price.output + forCache) / 1e6;
}

export function addSpend(a: Spend, b: Spend): Spend {
  const addCosts = (x: number | null, y: number | null): number | null =>
    x === null || y === null ? null : x + y;
  return {
    liveCalls: a.liveCalls + b.liveCalls,
    replayedCalls: a.replayedCalls + b.replayedCalls,
    liveTokens: a.liveTokens + b.liveTokens,
    replayedTokens: a.replayedTokens + b.replayedTokens,
    liveCost: addCosts(a.liveCost, b.liveCost),
    replayedCost: addCosts(a.replayedCost, b.replayedCost),
  };
}

/** The agent's, the judge's and the simulated user's together. */
export function runSpend({ totals }: Report): Spend {
  return [totals.judge, totals.user ?? NO_SPEND].reduce(addSpend, totals);
}

export function contractSpend({ spend, judgeSpend, userSpend = NO_SPEND }: ContractReport): Spend {
  return [judgeSpend, userSpend].reduce(addSpend, spend);
}

export function spendOf(exchanges: readonly LoggedExchange[], pricing: Pricing): Spend {
  return exchanges.reduce((total, { source, call, answer }) => {
    const isReply = call.kind === 'model' && answer.kind === 'reply';
    const usage = isReply ? billedUsage(answer.reply) : null;
    const tokens = usage ? usage.input + usage.output : 0;
    const cost = isReply ? costOf(pricing, call.model, usage) : 0;
    return addSpend(
      total,
      source === 'live'
        ? { ...NO_SPEND, liveCalls: 1, liveTokens: tokens, liveCost: cost }
        : { ...NO_SPEND, replayedCalls: 1, replayedTokens: tokens, replayedCost: cost },
    );
  }, NO_SPEND);
}

/** Without any price, even a run that called nothing shows no cost. */
export function openingSpend(pricing: Pricing): Spend {
  return Object.keys(pricing).length > 0
    ? NO_SPEND
    : { ...NO_SPEND, liveCost: null, replayedCost: null };
}
