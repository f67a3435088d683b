import { lookUp } from '../base/collections.ts';
import { isDistinctive, TOKEN_CHARACTERS } from '../base/secret-names.ts';
import { findEmails, findPhones } from '../redaction/detect/find-personal-data.ts';
import { createPatternFinder, type PatternFinder } from '../redaction/detect/user-patterns.ts';
import type { Scanner } from '../redaction/hide-values.ts';
import type { TextRole } from '../redaction/map-texts.ts';
import { findPlaceholders, placeholderKind } from '../redaction/placeholders.ts';
import {
  type HiddenKind,
  literalSpans,
  mergeSpans,
  type Span,
  type SpanKind,
} from '../redaction/spans.ts';
import { findDates, findUuids } from './find-changing-values.ts';
import { type Binding, matchText, type SlotEnds } from './match-text.ts';
import type { Leniency } from './policy.ts';

export interface TextPlace {
  role: TextRole;
  /** Nothing is ignored in a name, such as a model's with a date in it. */
  zone: 'system' | 'name' | 'other';
}

/** Which differences between two texts the settings allow. */
export interface TextRules {
  /** Call it with all the texts that are about to be matched. */
  prime(texts: readonly string[]): void;
  /** What may differ in a text: placeholders, and redacted and ignored values. Spans may overlap. */
  findValues(text: string, place: TextPlace): Span[];
  match(recorded: string, actual: string, place: TextPlace): Binding[] | null;
}

/** For a recorded value, those that replayed answers held in its place. */
export type HandedOut = Map<string, Set<string>>;

const TOKEN_RUN = new RegExp(`[${TOKEN_CHARACTERS}]{0,512}`, 'y');

export function createTextRules(
  { ignore, anySpacing = false, findTimestamps }: Leniency,
  scanner: Scanner,
  handedOut: HandedOut,
): TextRules {
  const ignored = ignore.map(({ pattern, systemOnly }) => {
    const finder: Partial<PatternFinder<SpanKind>> & Pick<PatternFinder<SpanKind>, 'find'> =
      typeof pattern === 'string'
        ? { find: pattern === 'dates' ? findDates : findUuids }
        : createPatternFinder(pattern, 'ignored', 'cassettes.ignore');
    return { finder, systemOnly };
  });
  if (findTimestamps) ignored.push({ finder: { find: findTimestamps }, systemOnly: false });

  const findIgnored = (text: string, { zone }: TextPlace): Span[] =>
    ignored.flatMap(({ finder, systemOnly }) =>
      zone === 'system' || (zone === 'other' && !systemOnly) ? finder.find(text) : [],
    );
  const findValues = (text: string, place: TextPlace): Span[] => [
    ...findPlaceholders(text),
    ...scanner.find(text, place.role),
    ...findIgnored(text, place),
  ];

  function slotEndsIn(actual: string, place: TextPlace): SlotEnds {
    let spansAt: Map<number, Span[]> | undefined;
    const findSpans = (): Span[] => {
      const hidden = scanner.find(actual, place.role);
      const all = [...hidden, ...findIgnored(actual, place)];
      // A recording keeps matching after `redact` has lost `emails` or `phones`.
      const personal = [...findEmails(actual), ...findPhones(actual)];
      // A judge is shown the agent's placeholders, which its own recording numbers differently.
      const passedOn = findPlaceholders(actual).flatMap((span) => {
        const kind = placeholderKind(actual.slice(span.start, span.end));
        return kind ? [{ ...span, kind }] : [];
      });
      return [...mergeSpans(hidden), ...mergeSpans(all), ...all, ...personal, ...passedOn];
    };
    return (recorded, slotKind, start) => {
      spansAt ??= groupByStart(findSpans());
      const stored = placeholderKind(recorded);
      const kind = stored ?? slotKind;
      const anyKind = kind === 'secret' || kind === 'value';
      return [
        ...[recorded, ...(handedOut.get(recorded) ?? [])]
          .filter((value) => actual.startsWith(value, start))
          .map((value) => start + value.length),
        ...(spansAt.get(start) ?? [])
          .filter((span) => span.kind === kind || (anyKind && isHidden(span.kind)))
          .map((span) => span.end),
        ...(stored === undefined ? [] : tokenEnds(actual, start, stored)),
      ];
    };
  }

  function match(recorded: string, actual: string, place: TextPlace): Binding[] | null {
    const options = { slotEnds: slotEndsIn(actual, place), anySpacing };
    // First with only the placeholders as slots. A placeholder inside an ignored stretch would
    // otherwise be skipped with it, and this run's value for it would not be learned.
    const placeholders = findPlaceholders(recorded);
    const plainly = matchText(recorded, placeholders, actual, options);
    if (plainly !== null) return plainly;
    const restored = [...handedOut.keys()].flatMap((value) =>
      place.zone === 'name' ? [] : literalSpans(recorded, value, 'restored' as const),
    );
    const slots = mergeSpans([...findValues(recorded, place), ...restored]);
    return matchText(recorded, slots, actual, options);
  }

  return {
    findValues,
    match,
    prime(texts) {
      scanner.prime(texts);
      for (const { finder } of ignored) finder.prime?.(texts);
    },
  };
}

export function isHidden(kind: SpanKind): kind is HiddenKind {
  return kind === 'secret' || kind === 'email' || kind === 'phone' || kind === 'value';
}

/**
 * A value that was redacted for being known, not for its shape, may be unknown to this run. Any one
 * token may then stand in its place, and for a secret nothing at all, as when its variable is unset.
 */
function tokenEnds(text: string, start: number, kind: HiddenKind): number[] {
  if (kind === 'email') return [];
  TOKEN_RUN.lastIndex = start;
  const run = TOKEN_RUN.exec(text)?.[0] ?? '';
  const ends: number[] = [];
  for (let length = run.length; length >= 0; length--) {
    const token = run.slice(0, length);
    const fits = kind === 'phone' ? /^\+?[\d.-]{7,}$/.test(token) : isDistinctive(token);
    if (kind === 'secret' || fits) ends.push(start + length);
  }
  return ends;
}

function groupByStart(spans: readonly Span[]): Map<number, Span[]> {
  const groups = new Map<number, Span[]>();
  for (const span of spans) lookUp(groups, span.start, () => []).push(span);
  return groups;
}
