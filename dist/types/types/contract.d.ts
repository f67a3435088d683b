import type { Injection } from './injection.js';
import type { JsonObject } from './json.js';
import type { Service } from './service.js';
import type { HistoryMessage } from './trace.js';
export interface Place {
    /** Relative to the working directory, with forward slashes. */
    file: string;
    /** Counts from 1. */
    line: number;
}
export interface Pattern {
    source: string;
    flags: string;
}
/**
 * What an assertion asks: its key in the spec, and the fields that its module in `checks/assertions`
 * adds. Baselines hold a hash of rules, so a released rule keeps its fields as they are.
 */
export interface Rule {
    kind: string;
}
export interface Assertion extends Place {
    rule: Rule;
}
export interface Gate {
    sample: number;
    passRate: number;
    recheck: number | null;
    adaptive: boolean;
    confidence: number | null;
    /** Only under `gate: baseline`: the trials that a first update gathers. */
    history?: number;
}
export interface SimulatedUser {
    goal: string;
    /** The written turns count too. */
    maxTurns: number;
    /** A hash of the suite's `simulatedUser`, without its address and keys. */
    player?: string;
}
export interface Contract extends Place {
    name: string;
    /** Safe as a file name, and unique on a disk that ignores case. */
    id: string;
    /** The conversation before the first turn. Absent when there is none. */
    messages?: HistoryMessage[];
    /** A plain `input` is one turn with no assertions of its own. */
    turns: {
        input: string;
        assertions: Assertion[];
    }[];
    /** It speaks once `turns`, which may then be empty, are over. */
    user?: SimulatedUser;
    assertions: Assertion[];
    always: Assertion[];
    gate: Gate;
    timeoutMs: number;
    skip: boolean;
    quarantine: boolean;
    /** Absent when there is none. */
    tags?: string[];
    vars: JsonObject;
    /** The suite's, with the contract's own laid over it. Contracts that add none share one object. */
    agentConfig: JsonObject;
    /** Absent when there is none. */
    inject?: Injection[];
    /** Shell lines, run inside the suite's. */
    beforeEach?: string;
    afterEach?: string;
}
export interface IgnoreRule {
    pattern: 'dates' | 'uuids' | Pattern;
    systemOnly: boolean;
}
export interface CassetteSettings {
    match: 'strict' | 'loose';
    ignore: IgnoreRule[];
    redact: ('emails' | 'phones' | Pattern)[];
    maxAgeMs: number | null;
    write: 'always' | 'on-update';
}
/** For a million tokens. */
export interface Price {
    input: number;
    output: number;
    /** For input that is read from the provider's cache, or written to it. Both default to `input`. */
    cachedInput?: number;
    cacheWrite?: number;
}
export interface Budget {
    tokens: number | null;
    cost: number | null;
}
export interface Suite {
    /** Relative to the working directory, with forward slashes. */
    file: string;
    /** Absolute. The spec's paths are relative to it. */
    dir: string;
    /** The agent to run: the spec's, or the one that the run chose instead. */
    agent: string;
    /** The run's choices, where they differ from the spec's. */
    overrides: {
        agent: string | null;
        model: string | null;
    };
    setup: string | null;
    beforeEach: string | null;
    afterEach: string | null;
    concurrency: number;
    judge: {
        agent: string;
        agentConfig: JsonObject;
    } | null;
    /** Null also under `--agent mock`, which needs no key. */
    simulatedUser: Suite['judge'];
    cassettes: CassetteSettings;
    services: Service[];
    /** `recorded` refuses calls to any host that is neither a provider nor a service. */
    network: 'open' | 'recorded';
    pricing: Record<string, Price>;
    budget: Budget;
    contracts: Contract[];
}
