import type { Tally } from './history.js';
import type { JsonValue } from './json.js';
/** One edit that can be undone by itself. Its fields are those of a report's `Edit`. */
export interface Suspect {
    path: string;
    was: JsonValue;
    now: JsonValue;
    before?: string;
    after?: string;
    file?: string;
    line?: number;
}
/** Both tallies are of fresh trials, with the contract's other causes undone. */
export interface Blame {
    edit: Suspect;
    with: Tally;
    without: Tally;
}
export type Finding = 
/** A cause of several edits fails only with them all. */
{
    kind: 'edits';
    causes: Blame[][];
}
/** Undoing every edit does not mend it. `tally` is null if there was none to undo. */
 | {
    kind: 'elsewhere';
    tally: Tally | null;
    results: string[];
} | {
    kind: 'unknown';
    reason: string;
};
