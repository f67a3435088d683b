import type { JsonValue } from './json.js';
/** Picks calls: a method and a path with `*`. Without a method, a path or an MCP tool's name. */
export interface When {
    method: string | null;
    path: string;
}
/** An answer that the spec gives in place of the service's. */
export interface StandIn {
    when: When;
    status: number;
    headers: Record<string, string>;
    body?: JsonValue;
}
/** Something that the agent's tools call, as the spec declares it. */
export interface Service {
    name: string;
    /** It may hold `${VAR}`. */
    url: string;
    /** It speaks MCP. */
    mcp: boolean;
    /** What starts it, if it is a stdio server. `url` is then the same as one line. */
    command: string[] | null;
    /** The variable in which the agent looks for the address. */
    env: string | null;
    /** What may reach the real service. */
    live: 'all' | 'reads' | 'none';
    /** Whether a recorded write may be sent again. */
    disposable: boolean;
    answers: StandIn[];
    /** Calls that change nothing, though their method suggests it. */
    reads: When[];
    /** The request headers that are matched, in lower case. */
    headers: string[];
}
/** What the agent sent to a service, wherever the answer came from. */
export interface ServiceRequest {
    service: string;
    method: string;
    /** Below the service's `url`, with the query. */
    path: string;
    /** The path of the service's `url`, if it has one. */
    basePath?: string;
    /** JSON, a form's fields, or text. Null for none, and absent for bytes that cannot be read. */
    body?: JsonValue;
    /** The body was a form, whose fields have no types. */
    form?: true;
    /** Null if no answer came. */
    status: number | null;
    /** For an MCP tool: what it gave back. */
    tool?: {
        result: unknown;
        isError?: boolean;
    };
    /** For MCP: how many of the trial's model calls had been answered by then. */
    afterExchanges?: number;
}
/** Calls to services by where their answers came from, and the hosts that are no service. */
export interface ServiceTraffic {
    replayedCalls: number;
    liveCalls: number;
    /** Answered from the spec's `answers`. */
    standInCalls: number;
    undeclaredHosts: string[];
}
