export type StepKind = 'system' | 'user' | 'assistant' | 'calls' | 'result' | 'tool' | 'refusal' | 'error' | 'request';
/** One step of two conversations. Null on the side that has no such step. */
export interface DiffStep {
    kind: StepKind;
    was: string | null;
    now: string | null;
    differs: boolean;
}
/** An accepted conversation beside a new one, both as the model saw them. */
export interface ContractDiff {
    /** Both count from 0. */
    trial: number;
    acceptedTrial: number;
    /** From 0 to 1: how much further the answers are from the accepted ones than those from each other. */
    moved: number;
    steps: DiffStep[];
    /** How many steps of a very long conversation are left out; absent for none. */
    omitted?: number;
}
