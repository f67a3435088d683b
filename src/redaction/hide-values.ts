import { isDistinctive, isOrdinary, isToken } from '../base/secret-names.ts';
import { createValueFinder } from './detect/known-secret.ts';
import type { TextMapper, TextRole } from './map-texts.ts';
import { findPlaceholders, maskOf } from './placeholders.ts';
import { type HiddenKind, literalSpans, replaceSpans, type Span } from './spans.ts';

/** Finds what must be hidden. It may remember texts, so it is made for one piece of work. */
export interface Scanner {
  /** Call it with all the texts that `find` is about to be given. */
  prime(texts: readonly string[]): void;
  /** The spans may overlap. */
  find(text: string, role: TextRole): Span<HiddenKind>[];
}

/** Each is searched for in every text, so their number must be bounded. */
const MOST_FOLLOWED_VALUES = 200;

/**
 * Replaces what `scanner` finds in the texts that `walk` maps. A value that only its place gives
 * away, such as a password in a tool's arguments, is followed into the other texts, as are `known`.
 */
export function hideValues<T>(
  walk: (map: TextMapper) => T,
  scanner: Scanner,
  createLabeller: (
    placeholders: ReadonlySet<string>,
  ) => (value: string, kind: HiddenKind) => string,
  known: readonly [string, HiddenKind][] = [],
  isFollowed: (value: string, kind: HiddenKind) => boolean = isDistinctive,
): T {
  const texts = new Map<string, Map<TextRole, { spans: Span<HiddenKind>[]; hidden?: string }>>();
  const unchanged = walk((text, role) => {
    const roles = texts.get(text) ?? new Map<TextRole, { spans: Span<HiddenKind>[] }>();
    if (!roles.has(role)) texts.set(text, roles.set(role, { spans: [] }));
    return text;
  });
  scanner.prime([...texts.keys()]);

  const followed = new Map(known.slice(0, MOST_FOLLOWED_VALUES));
  let foundAny = known.length > 0;
  for (const [text, roles] of texts) {
    for (const [role, entry] of roles) {
      entry.spans = scanner.find(text, role);
      for (const { start, end, kind } of entry.spans) {
        foundAny = true;
        const value = text.slice(start, end);
        const follow = kind !== 'email' && followed.size < MOST_FOLLOWED_VALUES;
        if (follow && isFollowed(value, kind)) followed.set(value, kind);
      }
    }
  }
  if (!foundAny) return unchanged;

  const placeholdersIn = (text: string): string[] =>
    findPlaceholders(text).map(({ start, end }) => text.slice(start, end));
  const label = createLabeller(new Set([...texts.keys()].flatMap(placeholdersIn)));
  const finders = [...followed].map(([value, kind]) =>
    kind === 'secret' && !isOrdinary(value)
      ? createValueFinder(value)
      : (text: string) => literalSpans(text, value, kind),
  );
  const hide = (text: string, role: TextRole, found: Span<HiddenKind>[]): string => {
    const echoes = role === 'sealed' ? [] : [...followed];
    const spans: Span<HiddenKind | 'placeholder'>[] = [
      ...findPlaceholders(text),
      ...found,
      ...(role === 'sealed' ? [] : finders.flatMap((find): Span<HiddenKind>[] => find(text))),
    ];
    return replaceSpans(text, spans, (value, kind) => {
      if (kind === 'placeholder') return value;
      // An address that runs into a secret is no longer one that a replay would recognise.
      const holdsSecret = echoes.some(([echo, its]) => its === 'secret' && value.includes(echo));
      return label(value, holdsSecret ? 'secret' : kind);
    });
  };
  return walk((text, role) => {
    const entry = texts.get(text)?.get(role) ?? { spans: scanner.find(text, role) };
    return (entry.hidden ??= hide(text, role, entry.spans));
  });
}

/** For people. Nothing has to be found again on replay, so a password of any characters is followed. */
export function maskValues<T>(
  walk: (map: TextMapper) => T,
  scanner: Scanner,
  known: readonly [string, HiddenKind][] = [],
): T {
  const isFollowed = (value: string, kind: HiddenKind): boolean =>
    isDistinctive(value) || (kind === 'secret' && !isToken(value) && !isOrdinary(value));
  return hideValues(walk, scanner, () => (_value, kind) => maskOf(kind), known, isFollowed);
}
