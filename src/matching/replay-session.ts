import { findEmails, findPhones } from '../redaction/detect/find-personal-data.ts';
import { collectTexts, mapCall, mapPart, mapExchange } from '../redaction/exchange-texts.ts';
import { findPlaceholders } from '../redaction/placeholders.ts';
import { redactExchanges } from '../redaction/redact-exchanges.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { CassetteSettings } from '../types/contract.ts';
import type { Answer, Call, Miss, Exchange } from '../types/exchange.ts';
import type { JsonObject } from '../types/json.ts';
import { isSigned } from '../wire/model/provider-state.ts';
import { protocolOf } from '../wire/protocols.ts';
import { describeChanges } from './explain/describe-changes.ts';
import { distanceOf, likelyTurns, suggestSetting } from './explain/explain-miss.ts';
import { type Comparison, createCallComparer } from './match-call.ts';
import { RunValues } from './run-values.ts';
import type { Difference } from './structural-diff.ts';
import { createTextRules, type MatchSettings } from './text-rules.ts';

/** One trial's matching and recording. */
export interface ReplaySession {
  /**
   * Takes and uses up the matching recorded turn; a change to its `startMs` goes into the new
   * recording. The miss is null if nothing was recorded.
   */
  find(call: Call): { kind: 'hit'; turn: Exchange } | { kind: 'miss'; miss: Miss | null };
  /** Adds a live turn, given with its real values. */
  record(turn: Exchange): void;
  /** False once a replayed turn cannot be sent back to the provider. */
  canContinueLive(): boolean;
  /** The new recording: the replayed turns and the live ones, redacted, in start order. */
  turns(): Exchange[];
  /** About placeholders that could not be restored. */
  warnings(): string[];
  /** What the live turns hold that could be redacted and is not. */
  personalData(): ('emails' | 'phones')[];
}

interface Unused {
  turn: Exchange;
  index: number;
  size: number;
  comparable?: JsonObject;
}

export function openReplaySession(
  recorded: readonly Exchange[],
  settings: MatchSettings,
  redactor: Redactor,
): ReplaySession {
  const unused: Unused[] = recorded.map((turn, index) => ({
    turn,
    index,
    size: protocolOf(turn.call).size(turn.call),
  }));
  let replayed: { turn: Exchange; recordedCall: Call }[] = [];
  const live: Exchange[] = [];
  const values = new RunValues();
  const scanner = redactor.createScanner();
  const rules = createTextRules(settings, scanner, values.handedOut);
  const compare = createCallComparer(settings.match, rules);
  let signatureBroken = false;

  const comparableOf = (candidate: Unused): JsonObject =>
    (candidate.comparable ??= protocolOf(candidate.turn.call).identity(candidate.turn.call));

  /** Of several turns that match, the one whose values fit best; of equals, the first. */
  function bestMatch(actual: JsonObject, size: number): (Comparison & { of: Unused }) | undefined {
    let best: (Comparison & { of: Unused }) | undefined;
    let least = Infinity;
    for (const candidate of unused) {
      if (candidate.size !== size) continue;
      const comparison = compare(comparableOf(candidate), actual);
      if (comparison.failures.length > 0) continue;
      const cost = comparison.excused + values.mismatchCost(comparison.bindings);
      if (cost < least) [best, least] = [{ ...comparison, of: candidate }, cost];
      if (cost === 0) break;
    }
    return best;
  }

  function explain(actual: JsonObject, size: number): Miss {
    const context = { actual, rules, scanner, known: values.hidden() };
    const [nearest] = likelyTurns(unused, size)
      .map((candidate) => {
        const { failures } = compare(comparableOf(candidate), actual);
        return { candidate, failures, distance: distanceOf(failures) };
      })
      .sort((a, b) => a.distance - b.distance);
    if (nearest === undefined) {
      const changes = describeChanges([furtherCall(actual)], { ...context, recorded: {} });
      return { turn: recorded.length, changes, hint: null };
    }
    const expected = comparableOf(nearest.candidate);
    const matchesUnder = (tried: CassetteSettings): boolean => {
      const triedRules = createTextRules(tried, scanner, values.handedOut);
      return createCallComparer(tried.match, triedRules)(expected, actual).failures.length === 0;
    };
    const onlyTexts = nearest.failures.every(({ kind }) => kind !== 'type-changed');
    return {
      turn: nearest.candidate.index,
      changes: describeChanges(nearest.failures, { ...context, recorded: expected }),
      hint: onlyTexts ? suggestSetting(settings, matchesUnder) : null,
    };
  }

  return {
    find(call) {
      if (recorded.length === 0) return { kind: 'miss', miss: null };
      const protocol = protocolOf(call);
      const [actual, size] = [protocol.identity(call), protocol.size(call)];
      const match = bestMatch(actual, size);
      if (match === undefined) return { kind: 'miss', miss: explain(actual, size) };

      const { turn: source } = match.of;
      unused.splice(unused.indexOf(match.of), 1);
      values.learn(match.bindings);
      const turn = { ...source, call, answer: values.restoreAnswer(source.answer, call, rules) };
      signatureBroken ||= breaksSignature(source.answer, turn.answer);
      replayed.push({ turn, recordedCall: source.call });
      return { kind: 'hit', turn };
    },

    record(turn) {
      // A call that had timed out and was tried again live is one call.
      replayed = replayed.filter((entry) => entry.turn.call !== turn.call);
      live.push(turn);
    },

    canContinueLive: () => !signatureBroken && values.lost.size === 0,

    turns() {
      // A loose match must not put an old answer on record as the answer to a new prompt.
      const kept = replayed.map(({ turn, recordedCall }) =>
        settings.match === 'loose'
          ? { ...turn, call: mapCall(recordedCall, values.restorer(turn.call, rules)) }
          : turn,
      );
      const turns = [...kept, ...live].sort((a, b) => a.startMs - b.startMs);
      return redactExchanges(turns, scanner, values.hidden());
    },

    warnings: () =>
      [...values.lost].map(
        (placeholder) =>
          `${placeholder} could not be restored: the model's answer held a redacted value that no request of this run holds, so the agent got the placeholder itself. If the value matters, give it to the model in the input, or narrow cassettes.redact.`,
      ),

    personalData() {
      const texts = collectTexts((map) => live.map((turn) => mapExchange(turn, map)));
      const finders = { emails: findEmails, phones: findPhones };
      return (['emails', 'phones'] as const).filter(
        (kind) =>
          !settings.redact.includes(kind) &&
          texts.some(
            (text) =>
              finders[kind](text).length > 0 && finders[kind](redactor.mask(text)).length > 0,
          ),
      );
    },
  };
}

/** Stands for a request that came after the last recorded one. */
function furtherCall({ messages, path }: JsonObject): Difference {
  const actual = Array.isArray(messages) ? messages.at(-1) : path;
  return { path: ['request'], kind: 'added', expected: undefined, actual };
}

/** Even a restored value may not be the one that was signed. */
function breaksSignature(recorded: Answer, replayed: Answer): boolean {
  if (recorded === replayed || recorded.kind !== 'reply' || replayed.kind !== 'reply') return false;
  return recorded.reply.parts.some((part, at) => {
    if (!isSigned(part)) return false;
    const texts = collectTexts((map) => mapPart(part, map));
    return (
      texts.some((text) => findPlaceholders(text).length > 0) ||
      JSON.stringify(part) !== JSON.stringify(replayed.reply.parts[at])
    );
  });
}
