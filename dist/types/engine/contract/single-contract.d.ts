import type { ContractInput } from '../../types/contract-input.js';
import type { Evaluation, SamplingOptions, SamplingResult } from '../../types/library.js';
import type { AgentTrace } from '../../types/trace.js';
/** A trace's coarse shape, such as `OK|find_trains,book|S3|TM|LF`. */
export declare function extractFingerprint(trace: AgentTrace): string;
/** Checks one trace. `contract` is the plain object that the YAML holds. */
export declare function evaluateContract(contract: ContractInput, trace: AgentTrace): Evaluation;
/**
 * Calls `runAgent` with the seeds 0, 1, 2 and so on, one at a time, until the contract's gate
 * decides. A rejection is a trial with an error. Nothing is recorded.
 */
export declare function adaptiveSample(runAgent: (seed: number) => Promise<AgentTrace>, input: ContractInput, options?: SamplingOptions): Promise<SamplingResult>;
