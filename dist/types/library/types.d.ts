import type { Fetch } from '../types/environment.js';
import type { JsonValue } from '../types/json.js';
import type { SemanticEvent, SemanticRequest, SemanticResponse } from './semantic/types.js';
export type CassetteMode = 'record' | 'replay' | 'auto';
export interface CassetteMetadata {
    provider?: string;
    testFile?: string;
    /** The test file that recorded it, from the cassette's folder. */
    recordedBy?: string;
    tags?: string[];
    fingerprint?: 'default' | 'custom';
}
export interface RecordedTurn {
    index: number;
    fingerprint: string;
    request: SemanticRequest;
    events: SemanticEvent[];
    response: SemanticResponse;
    /** In version 2, what is replayed; the fields above are read-only views of it. Plain JSON. */
    exchange?: object;
}
export interface Cassette {
    schemaVersion: 1 | 2;
    name: string;
    createdAt: string;
    updatedAt: string;
    turns: RecordedTurn[];
    metadata?: CassetteMetadata;
}
export interface CassetteStore {
    exists(name: string): Promise<boolean>;
    read(name: string): Promise<Cassette>;
    write(cassette: Cassette): Promise<void>;
    list(): Promise<string[]>;
    remove(name: string): Promise<void>;
}
export interface ProviderAdapter<Request = unknown, Response = unknown> {
    provider: string;
    normalizeRequest(request: Request): SemanticRequest;
    normalizeResponse(response: Response): SemanticResponse;
    replayResponse(response: SemanticResponse): Response;
}
export interface RedactionContext {
    /** Such as `$.messages[0].role`. */
    path: string;
    key?: string;
    value: JsonValue;
}
export interface RedactionRule {
    name: string;
    match(context: RedactionContext): boolean;
    /** Takes the place of the whole value; `[REDACTED]` by default. */
    replacement?: JsonValue;
}
export interface RedactionOptions {
    /** Secrets, email addresses and phone numbers; true by default. */
    includeDefaults?: boolean;
    rules?: readonly RedactionRule[];
}
export type DiffKind = 'added' | 'removed' | 'changed' | 'type-changed';
export interface DiffEntry {
    path: string;
    kind: DiffKind;
    expected?: JsonValue;
    actual?: JsonValue;
}
export interface DivergenceReport {
    cassette: string;
    /** The recorded turn that was expected, from 0. */
    turn: number;
    /** `<end-of-cassette>` when every turn is used up. */
    expectedFingerprint: string;
    actualFingerprint: string;
    expected?: SemanticRequest;
    actual: SemanticRequest;
    diff: DiffEntry[];
}
/** Is given the redacted request. */
export type FingerprintFunction = (request: SemanticRequest) => string;
export interface CostContext {
    request: SemanticRequest;
    response: SemanticResponse;
}
/** US dollars, or undefined when unknown. */
export type CostCalculator = (context: CostContext) => number | undefined;
export interface ReplayContext {
    cassette: string;
    /** From 0. */
    turn: number;
    response: SemanticResponse;
}
/** Where no type is named, the request is `never`, which every SDK's method accepts. */
export type ClientBoundary<Request = unknown, Response = unknown> = (request: unknown extends Request ? never : Request, ...rest: never[]) => Response | PromiseLike<Response>;
export interface CassetteOptions {
    name: string;
    /** By default `auto`: replay if the cassette exists, else record. */
    mode?: CassetteMode;
    /** By default, files in `.agentcassette/cassettes`. */
    store?: CassetteStore;
    /** `strict` also compares the model, the system prompt and every parameter. */
    match?: 'loose' | 'strict';
    fingerprint?: FingerprintFunction;
    redaction?: RedactionOptions;
    /** In a replay, calls after this many go live and are not saved. */
    replayTurns?: number;
    metadata?: CassetteMetadata;
    calculateCost?: CostCalculator;
    onReplay?: (context: ReplayContext) => unknown;
}
export interface CassetteClientOptions<Request = unknown, Response = unknown, Client = ClientBoundary<Request, Response>> extends CassetteOptions {
    adapter: ProviderAdapter<Request, Response>;
    /** Makes the live call. A replay needs none. */
    client?: Client;
}
export interface CassetteFetchOptions extends CassetteOptions {
    /** Makes the live call; the global one by default. */
    fetch?: Fetch;
}
export interface RunnerOptions {
    /** The folder of the cassettes. */
    directory?: string;
    testFile?: string;
    /** By default `usage.ndjson`, beside `directory`. */
    usageFile?: string;
}
export type TestCassetteOptions<Request = unknown, Response = unknown, Client = ClientBoundary<Request, Response>> = CassetteClientOptions<Request, Response, Client> & RunnerOptions;
export interface CassetteControls {
    readonly cassetteName: string;
    readonly mode: 'record' | 'replay';
    /** Calls answered so far. */
    readonly turn: number;
    /** Waits for writes. Rejects if a call diverged, even a caught one, or a turn was not used. */
    finish(): Promise<void>;
}
/** Declared as a method, so that a client whose further arguments have types is one too. */
export type CassetteClient<Request = unknown, Response = unknown> = CassetteControls & {
    call(request: Request, ...rest: unknown[]): Promise<Response>;
}['call'];
/** A client's calls as plain promises. An SDK has three overloads: whole, streamed and either. */
export type WrappedClient<Client> = CassetteControls & (Client extends {
    (...args: infer A1): infer R1;
    (...args: infer A2): infer R2;
    (...args: infer A3): infer R3;
} ? {
    (...args: WithRequest<A1>): Promise<Awaited<R1>>;
    (...args: WithRequest<A2>): Promise<Awaited<R2>>;
    (...args: WithRequest<A3>): Promise<Awaited<R3>>;
} : never);
/** A stand-in such as `async () => reply` still takes a request; one of no named type takes any. */
type WithRequest<Args extends unknown[]> = Args extends [] ? [request: unknown] : {
    [At in keyof Args]: [Args[At]] extends [never] ? unknown : Args[At];
};
export type CassetteFetch = Fetch & CassetteControls;
export {};
