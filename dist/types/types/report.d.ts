import type { Finding } from './bisection.js';
import type { Gate } from './contract.js';
import type { ContractDiff } from './diff.js';
import type { Change } from './exchange.js';
import type { HistoryReport, SuiteComparison } from './history.js';
import type { JsonValue } from './json.js';
import type { ServiceTraffic } from './service.js';
import type { ConversationTurn, Ending } from './trace.js';
export type Mode = 'auto' | 'replay' | 'record' | 'live';
export type RunVerdict = 'pass' | 'fail' | 'unchecked';
export type ContractVerdict = 'pass' | 'known' | 'fail' | 'inconclusive' | 'stale' | 'error' | 'skipped';
export interface Failure {
    /** As the spec would spell it, such as `must_call_tool: find_trains`. */
    assertion: string;
    file: string;
    line: number;
    /** What was expected, and what the agent did instead. */
    message: string;
    /** It stands under `always`, so it fails the contract by itself. */
    always: boolean;
    /** The turn of the conversation at fault, from 0; null for the whole trial. */
    turn: number | null;
    /** The tool call at fault, from 0 within that turn or the whole trial. */
    call: number | null;
    /** Under `gate: baseline`, the assertion's name in the history. */
    key?: string;
}
/** An assertion as it is written. Its `turn` is null for one on the whole trial. */
export type AssertionReport = Pick<Failure, 'assertion' | 'file' | 'line' | 'always' | 'turn'>;
/**
 * By tool and argument, the values that a trial's calls gave it. Null for free text, dates, and
 * redacted or ignored values, which are not compared.
 */
export type ToolArguments = Record<string, Record<string, string | null>>;
export interface TrialReport {
    /** Counts from 0. */
    index: number;
    passed: boolean;
    fingerprint: string;
    toolsCalled: string[];
    /** False when nothing showed which tools were called; `toolsCalled` is then empty. */
    toolsKnown: boolean;
    output: string;
    tokens: number | null;
    steps: number | null;
    latency: number;
    error: string | null;
    failures: Failure[];
    /** `mixed` went live after a replayed start; `none` made no model call that could be recorded. */
    source: 'replayed' | 'live' | 'mixed' | 'none';
    /** Names the recording behind this trial. No two live runs share an id. A shard's `revision` names its other tracks. */
    recording: {
        id: string;
        recordedAt: string;
        revision?: string;
    } | null;
    /** Recorded model calls and writes that the agent did not make; absent for none. */
    unusedCalls?: number;
    conversation: ConversationTurn[];
    /** Only with a simulated user. */
    ending?: Ending;
    /** Absent when no call shows its arguments. */
    arguments?: ToolArguments;
    /** Kept for failed trials only. */
    stderr: string | null;
}
export interface Divergence {
    /** Both count from 0. */
    trial: number;
    turn: number;
    changes: Change[];
    hint: string | null;
    /** Present for a call to a service. `turn` then counts the trial's calls to services. */
    service?: string;
}
/** One difference between what the agent sends now and what the accepted recordings hold. */
export interface Edit {
    /** Such as `system`, `tools.refund.description`, `params.seed`, `model`, `input` or `results.refund`. */
    path: string;
    /** In a text, only the words that changed. Otherwise the whole value, or null where there is none. */
    was: JsonValue;
    now: JsonValue;
    /** Only in a text: some of the unchanged text on either side. */
    before?: string;
    after?: string;
    /** Their names. */
    contracts: string[];
    /** Where the new text is found, if in just one place. */
    file?: string;
    line?: number;
}
export interface Spend {
    liveCalls: number;
    replayedCalls: number;
    liveTokens: number;
    replayedTokens: number;
    /** Null without a price for every model that was called. */
    liveCost: number | null;
    replayedCost: number | null;
}
/** A set of trials in a few numbers, for showing before and after. */
export interface Behaviour {
    trials: number;
    passes: number;
    errors: number;
    meanTokens: number | null;
    meanSteps: number | null;
    meanLatency: number;
    /** The tool sequences taken, most frequent first. */
    paths: {
        tools: string[];
        count: number;
    }[];
}
/** A difference from the baseline that two replays showed, so the model had no part in it. */
export interface ReplayChange {
    kind: 'replay' | 'toolErrors';
    message: string;
    /** The indexes of the trials that show it. */
    trials: number[];
}
/** What `bisect` found for a failing contract. Its trials are no part of any verdict or total. */
export type Bisection = Finding & {
    trials: number;
    spend: Spend;
};
export interface ContractReport {
    name: string;
    id: string;
    /** Where it was renamed, the id that the baseline has for it. */
    formerId?: string;
    file: string;
    line: number;
    /** Its place among the suite's contracts, from 0. */
    position: number;
    verdict: ContractVerdict;
    /** Why a contract is `stale` or `error`, and the way out. */
    reason: string | null;
    quarantined: boolean;
    regression: boolean;
    /** The base branch's own run failed it in the same way, so it is no regression. It still counts. */
    alreadyFailing?: true;
    gate: Gate;
    /** Of the trials that were judged; 0 with none. */
    passRate: number;
    /** The 95% Wilson interval of `passRate`. */
    interval: [number, number];
    stoppedEarly: boolean;
    /** The first request that did not match its recording. */
    divergence: Divergence | null;
    /** Absent for a contract that was not run. */
    assertions?: AssertionReport[];
    trials: TrialReport[];
    /** Present when a trial's conversation differs from the accepted recordings. */
    diff?: ContractDiff;
    /** What becomes `high` drift with no statistics; absent for none. */
    replayChanges?: ReplayChange[];
    spend: Spend;
    judgeSpend: Spend;
    /** Absent unless a simulated user had its turn. */
    userSpend?: Spend;
    /** Present when the suite has `services` or `network: recorded`. */
    services?: ServiceTraffic;
    warnings: string[];
    /** Of the contract's input, and of its assertions and gate. */
    hashes: {
        input: string;
        rules: string;
    };
    /** The accepted behaviour that this run was compared with; null when there is none. */
    baseline: Behaviour | null;
    /** Only under `gate: baseline`, for a contract that got a verdict. */
    history?: HistoryReport;
    bisection?: Bisection;
}
export type DriftKind = 'passRate' | 'tools' | 'arguments' | 'steps' | 'tokens' | 'errors' | 'latency' | ReplayChange['kind'];
export type Severity = 'high' | 'medium' | 'low';
export interface DriftFinding {
    /** A name, or null for the whole suite. */
    contract: string | null;
    kind: DriftKind;
    severity: Severity;
    /** Before and after, such as `tokens 1,450 -> 2,320 (+60%)`. */
    message: string;
    /** Shown, but does not fail the run. */
    accepted: boolean;
    /** For a finding about the whole suite, the names of the contracts behind it. */
    contracts?: string[];
    /** A finding about the whole suite that only its failing contracts bring about. */
    fromFailures?: true;
}
/** How the suite itself differs from the one that the baseline was made with. */
export interface SuiteChange {
    contract: string;
    kind: 'added' | 'removed' | 'renamed' | 'skipped' | 'quarantined' | 'input' | 'rules' | 'cassette';
    /** The name that a renamed contract had. */
    from?: string;
}
export interface Shard {
    /** Counts from 1. */
    index: number;
    count: number;
}
/** Hashes of what a shard ran, by name. */
export interface ShardSources {
    /** Shards that differ in one of these are not merged. */
    required: Record<string, string>;
    /** These may differ for a good reason, as a port does, so a difference is a warning. */
    expected: Record<string, string>;
}
export interface RunFacts {
    /** Of agent-spec. */
    version: string;
    /** Relative to the working directory, with forward slashes. */
    spec: string;
    agent: string;
    /** The run's choices, where they differ from the spec's. */
    overrides: {
        agent: string | null;
        model: string | null;
    };
    mode: Mode;
    /** Several filters are joined by ` or `. */
    filter: string | null;
    /** Present when only the contracts with one of these were run. */
    tags?: string[];
    /** Present when the run chose its trials, and not the gates: so many, or only that one, from 1. */
    sample?: number;
    trial?: number;
    shard: Shard | null;
    /** The same in every shard of one run. */
    suiteHash: string;
    /** Only in a shard's report. */
    sources?: ShardSources;
    failOnDrift: boolean;
    /** ISO 8601. The age of the evidence is measured from here. */
    startedAt: string;
    durationMs: number;
}
export interface Totals extends Spend {
    contracts: number;
    /** Contracts by verdict. Quarantined ones count under `quarantined` alone. */
    passed: number;
    known: number;
    failed: number;
    inconclusive: number;
    stale: number;
    errors: number;
    skipped: number;
    quarantined: number;
    regressions: number;
    trials: number;
    /** The judge's calls, which the other figures leave out. */
    judge: Spend;
    /** The simulated user's, likewise. Absent if no contract has a `userSpend`. */
    user?: Spend;
    /** Present when the suite has `services` or `network: recorded`. */
    services?: ServiceTraffic;
}
export interface Report {
    schemaVersion: 1;
    verdict: RunVerdict;
    baseline: 'compared' | 'missing' | 'skipped';
    run: RunFacts;
    totals: Totals;
    /** When the trials that were judged were recorded; null if none was. */
    evidence: {
        oldest: string;
        newest: string;
    } | null;
    /** Null when no contract was compared with a history. */
    comparison: SuiteComparison | null;
    drift: DriftFinding[];
    changes: SuiteChange[];
    /** Absent when there are none. */
    edits?: Edit[];
    /** The model calls that the agent made as it started, if any. They count in `totals`. */
    startUp?: {
        spend: Spend;
        recordings: {
            index: number;
            id: string;
        }[];
    };
    /** What kept the run as a whole from checking everything: a rejected key, a missing shard. */
    unchecked: string[];
    /** The contracts whose baseline this run wrote or removed; null if it was not asked to. */
    updated: {
        written: string[];
        removed: string[];
    } | null;
    warnings: string[];
    contracts: ContractReport[];
}
