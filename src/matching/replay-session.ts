import { isDistinctive } from '../base/secret-names.ts';
import { findEmails, findPhones } from '../redaction/detect/find-personal-data.ts';
import { collectTexts, mapCall, mapPart, mapExchange } from '../redaction/exchange-texts.ts';
import { findPlaceholders } from '../redaction/placeholders.ts';
import { redactAndList } from '../redaction/redact-exchanges.ts';
import type { Redactor } from '../redaction/redactor.ts';
import type { HiddenKind } from '../redaction/spans.ts';
import type { CassetteSettings } from '../types/contract.ts';
import type { Answer, Call, Miss, Exchange } from '../types/exchange.ts';
import { isSigned } from '../wire/model/provider-state.ts';
import { inFormOf } from '../wire/protocols.ts';
import { openMatcher } from './matcher.ts';
import { CONTRACT_LOOSE, STRICT } from './policy.ts';
import type { HiddenValue } from './run-values.ts';
import { untestedWarning } from './untested-changes.ts';

/** For a track that answers our own questions. No setting lets one answer serve another question. */
export interface Questions {
  /** Names the one that is being asked. */
  current(): string;
  /** Whether an exchange that was recorded without that name may be its answer. */
  fits(recorded: Call): boolean;
}

/** One trial's matching and recording. */
export interface ReplaySession {
  /**
   * Uses up the matching recorded exchange; a change to its `startMs` goes into the new recording.
   * The miss is null if nothing was recorded.
   */
  find(call: Call): { kind: 'hit'; exchange: Exchange } | { kind: 'miss'; miss: Miss | null };
  /** Adds a live exchange, given with its real values. */
  record(exchange: Exchange): void;
  /** False once a replayed exchange cannot be sent back to the provider. */
  canContinueLive(): boolean;
  /** The new recording: the replayed exchanges and the live ones, redacted, in start order. */
  recording(): Exchange[];
  /** What the agent got where answers hide a value. Live answers count once `recording` is called. */
  hiddenValues(): HiddenValue[];
  /** The recorded exchanges that no call took, and whether an answer was given with other values. */
  leftOver(): { unused: Exchange[]; answersVary: boolean };
  /** About placeholders that could not be restored, and changes that were not tested. */
  warnings(): string[];
  /** What the live exchanges hold that could be redacted and is not. */
  personalData(): ('emails' | 'phones')[];
}

export function openReplaySession(
  stored: readonly Exchange[],
  { match, ignore, redact }: CassetteSettings,
  redactor: Redactor,
  questions?: Questions,
): ReplaySession {
  const scanner = redactor.createScanner();
  const policy = { ...(match === 'loose' ? CONTRACT_LOOSE : STRICT), ignore };
  if (questions) policy.excuses = () => false;
  const mayAnswer =
    questions &&
    (({ question, call }: Exchange): boolean =>
      question === undefined ? questions.fits(call) : question === questions.current());
  const matcher = openMatcher(stored, policy, scanner);
  const { values } = matcher;
  let replayed: { exchange: Exchange; recordedCall: Call }[] = [];
  const live: Exchange[] = [];
  let signatureBroken = false;
  const unused = new Set(stored);
  let answersVary = false;
  const untested = new Set<string>();
  let hiddenInAnswers: [string, HiddenKind][] = [];

  /** An old answer must not go on record as the answer to a prompt or an address that it never saw. */
  function callToKeep(call: Call, recordedCall: Call): Call {
    if (match === 'loose') return mapCall(recordedCall, values.restorer(call));
    return inFormOf(recordedCall, call);
  }

  return {
    find(call) {
      const found = matcher.take({ call }, mayAnswer);
      if (found.kind === 'miss') return found;
      const { recorded, answer } = found;
      for (const path of found.untested) untested.add(untestedWarning(path));
      // A model call that was recorded unread has an answer that is unread too.
      const asRead = recorded.call.kind === call.kind ? call : inFormOf(recorded.call, call);
      const exchange = { ...recorded, call: asRead, answer };
      unused.delete(recorded);
      answersVary ||=
        answer !== recorded.answer && JSON.stringify(answer) !== JSON.stringify(recorded.answer);
      signatureBroken ||= breaksSignature(recorded.answer, answer);
      replayed.push({ exchange, recordedCall: recorded.call });
      return { kind: 'hit', exchange };
    },

    record(exchange) {
      // A call that had timed out and was tried again live is one call.
      replayed = replayed.filter((entry) => entry.exchange.call !== exchange.call);
      live.push(questions ? { ...exchange, question: questions.current() } : exchange);
    },

    leftOver: () => ({ unused: [...unused], answersVary }),

    canContinueLive: () => !signatureBroken && values.filledIn().every(({ real }) => real !== 'no'),

    recording() {
      const kept = replayed.map(({ exchange, recordedCall }) => ({
        ...exchange,
        call: callToKeep(exchange.call, recordedCall),
      }));
      const exchanges = [...kept, ...live].sort((a, b) => a.startMs - b.startMs);
      const { redacted, inAnswers } = redactAndList(exchanges, scanner, values.hidden());
      hiddenInAnswers = inAnswers;
      return redacted;
    },

    hiddenValues() {
      // What only a request gave away as a secret is one in the report and for the judge too.
      for (const [value, kind] of [...values.hidden(), ...hiddenInAnswers]) {
        if (kind === 'secret' && isDistinctive(value)) redactor.addSecret(value);
      }
      return [
        ...values.filledIn(),
        ...hiddenInAnswers.map(([text]) => ({ text, real: 'yes' as const })),
      ];
    },

    warnings: () => [
      ...untested,
      ...[...values.lost].map(
        (placeholder) =>
          `${placeholder} could not be restored: the model's answer held a redacted value that no request of this run holds, so the agent got the placeholder itself. If the value matters, give it to the model in the input, or narrow cassettes.redact.`,
      ),
    ],

    personalData() {
      const texts = collectTexts((map) => live.map((each) => mapExchange(each, map)));
      const finders = { emails: findEmails, phones: findPhones };
      return (['emails', 'phones'] as const).filter(
        (kind) =>
          !redact.includes(kind) &&
          texts.some(
            (text) =>
              finders[kind](text).length > 0 && finders[kind](redactor.mask(text)).length > 0,
          ),
      );
    },
  };
}

/** A provider refuses a signed part whose text changed, as it may have if it held a placeholder. */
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
