import { formatCount } from '../../base/format.ts';
import type { Budget } from '../../types/contract.ts';
import type { Call } from '../../types/exchange.ts';
import type { BilledUsage } from '../../wire/model/usage.ts';
import { costOf, priceOf, type Pricing } from '../results/spend.ts';

export interface BudgetKeeper {
  /** Why this live call may not be made, or null if it may. */
  admit: (call: Call) => string | null;
  spend: (model: string, usage: BilledUsage | null) => void;
  /** Why the first refused call was refused. */
  refusal: () => string | null;
}

/** A call's price is known only afterwards, so the calls under way at the limit still finish. */
export function keepBudget(
  budget: Budget,
  pricing: Pricing,
  shards: number,
  earlier = { tokens: 0, cost: 0 },
): BudgetKeeper {
  const spent = { ...earlier };
  let unmetered: string | null = null;
  let refusal: string | null = null;

  const used = (key: keyof Budget, amount: string): string =>
    `The budget is spent: ${amount} used, and budget.${key} is ${budget[key]}` +
    `${shards > 1 ? `, shared among ${shards} shards` : ''}. ` +
    'Finished trials are kept: run again to go on, or raise the budget.';

  function objection(call: Call): string | null {
    if (budget.tokens === null && budget.cost === null) return null;
    if (unmetered !== null) {
      return `The budget cannot be kept, since ${unmetered} reported no token usage. Have the agent ask for it (stream_options.include_usage), or remove the budget.`;
    }
    if (budget.tokens !== null && spent.tokens >= budget.tokens / shards) {
      return used('tokens', `${formatCount(spent.tokens)} tokens`);
    }
    if (budget.cost === null) return null;
    if (call.kind === 'model' && !priceOf(pricing, call.model)) {
      return `budget.cost cannot be kept without a price for "${call.model}". Add it under pricing.`;
    }
    return spent.cost >= budget.cost / shards ? used('cost', spent.cost.toPrecision(3)) : null;
  }

  return {
    admit(call) {
      // The first refusal's figures stay, so that every contract gives the same reason.
      const reason = objection(call);
      return reason && (refusal ??= reason);
    },
    spend(model, usage) {
      if (usage === null) unmetered ??= `"${model}"`;
      spent.tokens += usage ? usage.input + usage.output : 0;
      spent.cost += costOf(pricing, model, usage) ?? 0;
    },
    refusal: () => refusal,
  };
}
