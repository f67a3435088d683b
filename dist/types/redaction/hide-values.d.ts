import type { TextMapper, TextRole } from './map-texts.js';
import { type HiddenKind, type Span } from './spans.js';
/** Finds what must be hidden. It may remember texts, so it is made for one piece of work. */
export interface Scanner {
    /** Call it with all the texts that `find` is about to be given. */
    prime(texts: readonly string[]): void;
    /** The spans may overlap. */
    find(text: string, role: TextRole): Span<HiddenKind>[];
}
/**
 * Replaces what `scanner` finds in the texts that `walk` maps. A value that only its place gives
 * away, such as a password in a tool's arguments, is followed into the other texts, as are `known`.
 */
export declare function hideValues<T>(walk: (map: TextMapper) => T, scanner: Scanner, createLabeller: (placeholders: ReadonlySet<string>) => (value: string, kind: HiddenKind) => string, known?: readonly [string, HiddenKind][], isFollowed?: (value: string, kind: HiddenKind) => boolean): T;
/** For people. Nothing has to be found again on replay, so a password of any characters is followed. */
export declare function maskValues<T>(walk: (map: TextMapper) => T, scanner: Scanner, known?: readonly [string, HiddenKind][]): T;
