import type { JsonValue } from './json.js';
import type { StandIn, When } from './service.js';
export type ToolOutcome = {
    result: JsonValue;
} | {
    error: JsonValue;
};
/** What an item of `inject` breaks, and how. It is hashed as part of the contract's input. */
export type Breakage = {
    /** It fits only this many calls of a trial. */
    times?: number;
} & ({
    kind: 'tool';
    tool: string;
    outcome: ToolOutcome;
} | {
    kind: 'model';
    status: number;
    body?: JsonValue;
}
/** With no `answer`, the call goes on as usual after its delay. */
 | {
    kind: 'service';
    service: string;
    when: When;
    delayMs?: number;
    answer?: Omit<StandIn, 'when'> | 'disconnect';
});
export interface Injection {
    file: string;
    line: number;
    breakage: Breakage;
}
