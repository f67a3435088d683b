import { lookUp } from '../base/collections.ts';
import { isObject } from '../base/json.ts';
import { placeholderKind } from '../redaction/placeholders.ts';
import type { Redactor } from '../redaction/redactor.ts';
import { type Ask, isWrite, liveAllows, type ServiceAnswer } from './ask.ts';

interface Origin {
  ask: Ask;
  /** The replayed answer that held the dummy. */
  answer: () => ServiceAnswer;
  real?: Promise<string | undefined>;
}

/**
 * A redacted value that only the service knew, such as a token, cannot be restored. The agent gets a
 * dummy of the same shape, which must never reach a real service. They are kept for the whole run,
 * since agents keep tokens from one trial to the next.
 */
export class Dummies {
  readonly #origins = new Map<string, Origin>();
  readonly #secrets = new Map<string, string>();
  readonly #redactor: Redactor;

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  make(placeholder: string, ask: Ask, answer: Origin['answer']): string {
    const number = placeholder.replace(/\D/g, '').padStart(4, '0');
    const dummy = {
      email: () => `dummy-${number}@example.com`,
      phone: () => `+1555010${number}`,
      value: () => `dummy-value-${number}`,
      secret: () => this.#secret(`${ask.call.service} ${ask.call.path} ${number}`),
    }[placeholderKind(placeholder) ?? 'value']();
    this.#origins.set(dummy, { ask, answer });
    return dummy;
  }

  heldBy({ call, unmatched }: Ask): string[] {
    return this.foundIn(JSON.stringify(call) + unmatched);
  }

  foundIn(text: string): string[] {
    return [...this.#origins.keys()].filter((dummy) => text.includes(dummy));
  }

  /** Whether the real value can be had by making the call that gave the dummy once more. */
  canRenew(dummy: string): boolean {
    const ask = this.#origins.get(dummy)?.ask;
    if (!ask || isWrite(ask.service, ask.call) || !liveAllows(ask)) return false;
    // A token may be needed for that call in turn, but no longer chain is followed.
    const isToken = (other: string): boolean =>
      this.#origins.get(other)?.ask.call.effect === 'token';
    return this.heldBy(ask).every((other) => ask.call.effect !== 'token' && isToken(other));
  }

  /** The real value of each dummy in the call; null if one was not where the recording had it. */
  async renew(
    ask: Ask,
    send: (ask: Ask, swaps: Map<string, string>) => Promise<ServiceAnswer>,
  ): Promise<Map<string, string> | null> {
    const swaps = new Map<string, string>();
    for (const dummy of this.heldBy(ask)) {
      const origin = this.#origins.get(dummy);
      if (!origin) continue;
      origin.real ??= this.renew(origin.ask, send).then(async (inner) =>
        inner ? valueAt(dummy, origin.answer(), await send(origin.ask, inner)) : undefined,
      );
      const real = await origin.real;
      if (real === undefined) return null;
      swaps.set(dummy, real);
    }
    return swaps;
  }

  #secret(key: string): string {
    return lookUp(this.#secrets, key, () => {
      const dummy = `agentspec-dummy-${this.#secrets.size + 1}-secret`;
      this.#redactor.addSecret(dummy);
      return dummy;
    });
  }
}

/** What `live` holds in the place where `replayed` holds the dummy. */
function valueAt(dummy: string, replayed: unknown, live: unknown): string | undefined {
  if (replayed === dummy) return typeof live === 'string' ? live : undefined;
  if (!(isObject(replayed) || Array.isArray(replayed)) || typeof live !== 'object')
    return undefined;
  return Object.entries(replayed)
    .map(([key, value]) => valueAt(dummy, value, (live as Record<string, unknown> | null)?.[key]))
    .find((value) => value !== undefined);
}
