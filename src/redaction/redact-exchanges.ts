import { isToken } from '../base/secret-names.ts';
import type { Exchange } from '../types/exchange.ts';
import { collectTexts, mapAnswer, mapCall, mapExchange } from './exchange-texts.ts';
import { hideValues, type Scanner } from './hide-values.ts';
import { createNumbering, findPlaceholders } from './placeholders.ts';
import { type HiddenKind, literalSpans } from './spans.ts';

const SHORTEST_FOLLOWED = 3;

/** The exchanges with numbered placeholders for what must be hidden, and for the values in `known`. */
export function redactExchanges(
  exchanges: readonly Exchange[],
  scanner: Scanner,
  known: readonly [string, HiddenKind][],
  numbering = createNumbering,
): Exchange[] {
  // A password that the model passes to a tool can be restored only from where the user gave it, so
  // it is hidden there too, however ordinary a word it is.
  const followed = [...known];
  // A passphrase of several words cannot be found in the user's prose on replay, so it stays there.
  // Hiding it in the answer alone would protect nothing, and the tool would get a placeholder.
  const inTheClear = new Set<string>();
  for (const secret of secretsInAnswers(exchanges, scanner)) {
    if (isToken(secret) && secret.length >= SHORTEST_FOLLOWED) followed.push([secret, 'secret']);
    else if (standsInProse(secret, exchanges, scanner)) inTheClear.add(secret);
  }

  return hideValues(
    (map) => exchanges.map((exchange) => mapExchange(exchange, map)),
    scanner,
    (taken) => {
      const placeholderOf = numbering(taken);
      return (value, kind) => (inTheClear.has(value) ? value : placeholderOf(value, kind));
    },
    followed,
  );
}

/** The same, with the values that were taken out of the answers. */
export function redactAndList(
  exchanges: readonly Exchange[],
  scanner: Scanner,
  known: readonly [string, HiddenKind][],
): { redacted: Exchange[]; inAnswers: [string, HiddenKind][] } {
  const hidden = new Map<string, [string, HiddenKind]>();
  const redacted = redactExchanges(exchanges, scanner, known, (taken) => {
    const placeholderOf = createNumbering(taken);
    return (value, kind) => {
      const placeholder = placeholderOf(value, kind);
      hidden.set(placeholder, [value, kind]);
      return placeholder;
    };
  });
  if (hidden.size === 0) return { redacted, inAnswers: [] };
  const said = collectTexts((map) => redacted.map(({ answer }) => mapAnswer(answer, map))).join(
    ' ',
  );
  const used = new Set(findPlaceholders(said).map(({ start, end }) => said.slice(start, end)));
  return {
    redacted,
    inAnswers: [...hidden].flatMap(([name, value]) => (used.has(name) ? [value] : [])),
  };
}

function secretsInAnswers(exchanges: readonly Exchange[], scanner: Scanner): Set<string> {
  scanner.prime(collectTexts((map) => exchanges.map(({ answer }) => mapAnswer(answer, map))));
  const secrets = new Set<string>();
  for (const { answer } of exchanges) {
    mapAnswer(answer, (text, role) => {
      for (const { start, end, kind } of scanner.find(text, role)) {
        if (kind === 'secret') secrets.add(text.slice(start, end));
      }
      return text;
    });
  }
  return secrets;
}

/** Whether a request holds the value where nothing would hide any of it. */
function standsInProse(value: string, exchanges: readonly Exchange[], scanner: Scanner): boolean {
  let found = false;
  for (const { call } of exchanges) {
    mapCall(call, (text, role) => {
      found ||= literalSpans(text, value, null).some(({ start, end }) =>
        scanner.find(text, role).every((hidden) => hidden.end <= start || hidden.start >= end),
      );
      return text;
    });
  }
  return found;
}
