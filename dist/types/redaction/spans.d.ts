/** What redaction takes out. `value` is a match of one of the user's `redact` patterns. */
export type HiddenKind = 'secret' | 'email' | 'phone' | 'value';
/** What stays in a recording, but may differ in a request that matches it. */
type IgnoredKind = 'date' | 'uuid' | 'ignored' | 'restored';
export type SpanKind = HiddenKind | IgnoredKind | 'placeholder';
/** A stretch of text that a detector found. */
export interface Span<Kind = SpanKind> {
    start: number;
    end: number;
    kind: Kind;
}
/** The matches of a global pattern that are not empty and that `accept` takes. */
export declare function patternSpans<Kind>(text: string, pattern: RegExp, kind: Kind, accept?: (match: string) => boolean): Span<Kind>[];
/** Where `value` stands in `text`. A short one must stand as a word of its own. */
export declare function literalSpans<Kind>(text: string, value: string, kind: Kind): Span<Kind>[];
/** In order, with overlapping spans joined, so that no part of either is left out. */
export declare function mergeSpans<Kind>(spans: readonly Span<Kind>[]): Span<Kind>[];
export declare function replaceSpans<Kind>(text: string, spans: readonly Span<Kind>[], replace: (value: string, kind: Kind) => string): string;
/** The source of a pattern for "not after one of these", where `\n` in quoted JSON is a gap too. */
export declare function notAfter(characters: string): string;
export {};
