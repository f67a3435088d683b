import type { Fetch } from './environment.js';
import type { Injection } from './injection.js';
import type { JsonValue } from './json.js';
import type { ServiceRequest } from './service.js';
export interface TraceToolCall {
    name: string;
    args: unknown;
    result?: unknown;
    /** The result was flagged as an error, by the model's API or in the agent's own trace. */
    isError?: boolean;
}
/** What an agent did with one input. */
export interface AgentTrace {
    toolsCalled: string[];
    output: string;
    tokens: number;
    /** In milliseconds. */
    latency: number;
    error?: string | null;
    /** Model calls. */
    steps: number;
    toolCalls?: TraceToolCall[];
}
export interface HistoryMessage {
    role: 'user' | 'assistant';
    content: string;
}
/** Why a conversation with a simulated user ended. Under `--agent mock`, a `script` plays the user. */
export interface Ending {
    reason: 'goalMet' | 'gaveUp' | 'maxTurns' | 'error' | 'script';
    /** What the user said beside its marker. The agent never saw it. */
    note?: string;
}
/** A simulated user's next message, or the end. */
export type UserMove = string | Ending;
/** One turn, as a report shows it. */
export interface ConversationTurn {
    input: string;
    toolCalls: TraceToolCall[];
    /** What was sent to declared services, if anything was. */
    requests?: ServiceRequest[];
    output: string;
}
export interface TrialContext {
    /** Counts from 0. */
    trial: number;
    /** The same for this contract and trial on every run. */
    seed: number;
    /** The contract's `agentConfig`. */
    config: Record<string, unknown>;
    /** The contract's `messages`, and then the earlier turns of the conversation. */
    history: HistoryMessage[];
    /** The row from `cases`. */
    vars: Record<string, unknown>;
    /** Aborted when the trial must end. */
    signal: AbortSignal;
    /** Records and replays calls to models and to declared services. */
    fetch: Fetch;
    /** Where to find each declared service, by its name. */
    services: Record<string, string>;
}
export interface AgentAdapter {
    name: string;
    run(input: string, context?: TrialContext): Promise<AgentTrace>;
}
/** A trace as the checks see it. `null` is data that nobody supplied: no assertion passes on it. */
export interface Trace {
    output: string;
    error: string | null;
    latency: number;
    toolsCalled: string[] | null;
    /** The same calls as `toolsCalled`, with their arguments. */
    toolCalls: TraceToolCall[] | null;
    tokens: number | null;
    steps: number | null;
    /** For each call, whether the model asked for it in the same reply as the call before. */
    withPrevious?: boolean[];
    /** For each call, whether the model asked the agent for it and was never given a result. */
    unanswered?: boolean[];
    /** The model API whose unread answer leaves the tool calls unknown. */
    unreadApi?: string;
    /** A sentence on a reply that ended before the model had finished. */
    cutOff?: string;
    /** No model call was seen and no trace given, so the tool calls are only those to MCP servers. */
    onlyMcp?: true;
    /** What was sent to declared services. Absent where nothing watched them. */
    requests?: ServiceRequest[];
}
export interface TrialTrace {
    /** The turns that ran. A turn with an error is the last. */
    turns: {
        input: string;
        trace: Trace;
    }[];
    /** All turns together, with the last one's output. */
    whole: Trace;
    /** The tools that the agent offered to its model; null when that cannot be known. */
    declaredTools: string[] | null;
    /** The schemas of their arguments, by name. */
    toolSchemas?: ReadonlyMap<string, JsonValue>;
    /** Only with a simulated user. */
    ending?: Ending;
    /** The contract's injections that no call met. */
    unfired?: Injection[];
    /** The end of the agent's standard error. */
    stderr: string | null;
}
