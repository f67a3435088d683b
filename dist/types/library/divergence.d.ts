import type { DiffEntry, DivergenceReport } from './types.js';
/** Where two JSON values differ, with paths such as `$.messages[0].role`. */
export declare function structuredDiff(expected: unknown, actual: unknown): DiffEntry[];
/** A replayed call matches no unused turn of its cassette. */
export declare class CassetteDivergenceError extends Error {
    readonly name = "CassetteDivergenceError";
    readonly report: DivergenceReport;
    constructor(report: DivergenceReport);
}
