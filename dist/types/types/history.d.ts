export interface Tally {
    passes: number;
    trials: number;
}
/** A contract beside its history. The tallies count only the assertions that have a history. */
export interface HistoryReport {
    /**
     * - `new`: it has no history, and took the threshold gate.
     * - `repeated`: it only replayed accepted recordings, which is no evidence.
     * - `same`, `worse`, `better`: what new trials showed.
     * - `unconfirmed`: a large fall that chance could still explain after the last trial.
     * - `replay`: a recording that passed when it was accepted fails now.
     */
    finding: 'new' | 'repeated' | 'same' | 'worse' | 'better' | 'unconfirmed' | 'replay';
    before: Tally | null;
    /** The trials that the finding rests on; null when it is `repeated`. */
    now: Tally | null;
    /** The trials that it would have had however they went. The suite is compared on these. */
    planned: Tally | null;
    /** Where the contract was too far down to fall: the fall in those of its assertions that still could. */
    others?: {
        before: Tally;
        now: Tally;
    };
    /** The keys of its assertions. */
    assertions: string[];
    /** Those with no history fell short of `passRate`. */
    belowThreshold: boolean;
    /** The indexes of the trials that an update may add to the history. */
    additions: number[];
    /** The indexes of the trials that would make the history, if an update began it anew. */
    replacement: number[];
    /** The contract or its suite is shown to be better, so an update is to do that. */
    renew: boolean;
    /** A drop that somebody accepted. `from` is null for a contract that had no history. */
    accepted: {
        from: Tally | null;
        to: Tally;
    } | null;
}
/** The suite's pass rate: the mean over the contracts that have a history, quarantined ones aside. */
export interface SuiteComparison {
    before: number;
    now: number;
    /** The 95% interval of `now - before`. */
    interval: [number, number];
    verdict: 'worse' | 'same' | 'better';
    /** It is `worse`, but somebody accepted that, so it does not fail the run. */
    accepted: boolean;
    /** The ids of the contracts whose falls make it `worse` together, though none does alone. */
    fallen: string[];
}
