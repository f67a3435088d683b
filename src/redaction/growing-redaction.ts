import { isDistinctive } from '../base/secret-names.ts';
import type { Call, Exchange } from '../types/exchange.ts';
import { collectTexts, mapExchange } from './exchange-texts.ts';
import type { Scanner } from './hide-values.ts';
import { createNumbering } from './placeholders.ts';
import { redactExchanges } from './redact-exchanges.ts';
import type { HiddenKind } from './spans.ts';

const NO_CALL: Call = { kind: 'provider', method: '', path: '', body: null };

/**
 * Redacts a recording as it grows: the function takes the next exchange, and gives all so far. Earlier
 * exchanges are redone only when the new one gives away a value that they hold in the clear.
 */
export function createGrowingRedaction(
  scanner: Scanner,
): (exchange: Exchange) => readonly Exchange[] {
  const real: Exchange[] = [];
  let redacted: Exchange[] = [];
  const clearTexts = new Set<string>();
  const taken = new Set<string>();
  const placeholderOf = createNumbering(taken);
  const seen = new Set<string>();
  const followed: [string, HiddenKind][] = [];
  /** A secret in an answer is hidden in every later exchange, however ordinary a word it is. */
  const answersWithSecrets: Exchange[] = [];
  let fresh: [string, HiddenKind][] = [];

  const numbering: typeof createNumbering = (alsoTaken) => {
    for (const placeholder of alsoTaken) taken.add(placeholder);
    return (value, kind) => {
      if (!seen.has(value)) {
        seen.add(value);
        fresh.push([value, kind]);
        if (kind === 'secret' && isDistinctive(value)) followed.push([value, kind]);
      }
      return placeholderOf(value, kind);
    };
  };

  return (exchange) => {
    fresh = [];
    const added = redactExchanges(
      [...answersWithSecrets, exchange],
      scanner,
      followed,
      numbering,
    ).slice(-1);
    real.push(exchange);
    if (fresh.some(([, kind]) => kind === 'secret'))
      answersWithSecrets.push({ ...exchange, call: NO_CALL });
    const exposed = fresh.some(([value]) => [...clearTexts].some((text) => text.includes(value)));
    redacted = exposed
      ? redactExchanges(real, scanner, followed, numbering)
      : [...redacted, ...added];
    for (const text of collectTexts((map) => added.map((each) => mapExchange(each, map)))) {
      clearTexts.add(text);
    }
    return redacted;
  };
}
