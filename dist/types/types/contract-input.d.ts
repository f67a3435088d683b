/** A number or a boolean is taken as its text. */
type Keywords = string | number | boolean | readonly (string | number | boolean)[];
interface RequestInput {
    /** Its name under the spec's `services`. */
    service: string;
    /** A method and a path with `*`, such as `POST /refunds*`. */
    when?: string;
    /** A subset of the body, at every depth. */
    body?: unknown;
}
/** One assertion, as a spec writes it. */
export type AssertionInput = {
    must_call_tool: string | {
        name: string;
        /** A subset of the call's arguments, at every depth. */
        args?: Record<string, unknown>;
        /** What the tool gave back, or a subset of it. */
        result?: unknown;
        /** `min` is 1 if left out. */
        times?: number | {
            min?: number;
            max?: number;
        };
    };
} | {
    must_not_call_tool: string | {
        name: string;
        args?: Record<string, unknown>;
    };
} | {
    must_call_in_order: readonly string[];
} | {
    must_only_call: readonly string[];
} | {
    no_tool_errors: boolean | readonly string[];
} | {
    must_request: RequestInput & {
        times?: number | {
            min?: number;
            max?: number;
        };
    };
}
/** With `times`, fewer than that many are allowed. */
 | {
    must_not_request: RequestInput & {
        times?: number;
    };
} | {
    must_contain_any: Keywords;
} | {
    must_contain_all: Keywords;
} | {
    must_not_contain: Keywords;
} | {
    must_match: string | RegExp;
} | {
    must_not_match: string | RegExp;
} | {
    must_match_schema: object | true;
} | {
    must_not_error: boolean;
}
/** With its unit, such as `30s`. */
 | {
    completes_within: string;
} | {
    token_budget: number;
} | {
    max_steps: number;
} | {
    must_satisfy: string;
} | {
    custom: string | {
        command: string[];
    };
};
/** One contract, as a spec writes it. */
export interface ContractInput {
    name?: string;
    id?: string;
    /** The conversation so far. */
    messages?: readonly {
        role: 'user' | 'assistant';
        content: string;
    }[];
    input?: string;
    turns?: readonly {
        input: string;
        assertions?: readonly AssertionInput[];
    }[];
    /** All must hold for a trial to pass. */
    assertions?: readonly AssertionInput[];
    /** These fail the contract if any one trial breaks them. */
    always?: readonly AssertionInput[];
    sample?: number;
    passRate?: number;
    recheck?: number | false;
    adaptive?: boolean;
    confidence?: number | false;
    /** `baseline` needs a suite's history, so a single contract takes the threshold gate all the same. */
    gate?: 'threshold' | 'baseline';
    history?: number;
    /** With its unit, such as `5m`. */
    timeout?: string;
    skip?: boolean;
    quarantine?: boolean;
    tags?: readonly string[];
    agentConfig?: Record<string, unknown>;
}
export {};
