import type { Mode, Shard } from './report.js';
/** The flags of `agentspec test`. */
export interface RunOptions {
    /** `agent-spec.yaml` if left out. */
    config?: string;
    /** What `config` and `dir` are relative to; the working directory if left out. */
    cwd?: string;
    /** With a list, a contract runs if its name holds any of them. */
    filter?: string | readonly string[];
    /** With a list, a contract runs if it has any of them. It must fit `filter` too. */
    tag?: string | readonly string[];
    /** Exactly this many trials of each contract, whatever its gate asks for. */
    sample?: number;
    /** Only this trial of each contract, counted from 1. */
    trial?: number;
    agent?: string;
    model?: string;
    mode?: Mode;
    update?: boolean;
    /** With `update`: lets the history of `gate: baseline` fall to what this run shows. */
    acceptDrop?: boolean;
    noRegression?: boolean;
    failOnDrift?: boolean;
    concurrency?: number;
    shard?: Shard;
    dir?: string;
    /** Ends the run. Finished trials are kept, and the other contracts are `error`. */
    signal?: AbortSignal;
}
