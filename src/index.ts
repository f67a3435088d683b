import { runEngine } from './engine/run-suite.ts';
import type { RunOptions } from './types/options.ts';
import type { Report } from './types/report.ts';

/** Runs a spec as `agentspec test` does, and prints nothing. Rejects where that exits with 2. */
export const runSuite: (options?: RunOptions) => Promise<Report> = runEngine;

export { registerAdapter } from './agents/registry.ts';
export {
  adaptiveSample,
  evaluateContract,
  extractFingerprint,
} from './engine/contract/single-contract.ts';
export type { AssertionInput, ContractInput } from './types/contract-input.ts';
export type { Evaluation, SamplingOptions, SamplingResult } from './types/library.ts';
export type { RunOptions } from './types/options.ts';
export type { ContractReport, DriftFinding, Report, TrialReport } from './types/report.ts';
export type { AgentAdapter, AgentTrace, TrialContext } from './types/trace.ts';

// The cassette library.
export {
  anthropic,
  google,
  normalizeAnthropicRequest,
  normalizeAnthropicResponse,
  normalizeGoogleRequest,
  normalizeGoogleResponse,
  normalizeOpenAIRequest,
  normalizeOpenAIResponse,
  openAI,
  openAI as openAICompatible,
  semantic,
} from './library/adapters/adapters.ts';
export { createCassetteClient } from './library/create-client.ts';
export { createCassetteFetch } from './library/create-fetch.ts';
export { CassetteDivergenceError, structuredDiff } from './library/divergence.ts';
export { defaultRedactionRules, redact } from './library/redaction/redact.ts';
export { defaultFingerprint, explainDefaultFingerprint } from './library/semantic/fingerprint.ts';
export type {
  ContentPart,
  MessageRole,
  SemanticEvent,
  SemanticMessage,
  SemanticRequest,
  SemanticResponse,
  SemanticResponseItem,
  TokenUsage,
  ToolCall,
  ToolDefinition,
} from './library/semantic/types.ts';
export { FileCassetteStore } from './library/store/file-store.ts';
export { MemoryCassetteStore } from './library/store/memory-store.ts';
export { parseCassette } from './library/store/parse-cassette.ts';
export type {
  Cassette,
  CassetteClient,
  CassetteClientOptions,
  CassetteFetch,
  CassetteFetchOptions,
  CassetteMetadata,
  CassetteMode,
  CassetteStore,
  ClientBoundary,
  CostCalculator,
  CostContext,
  DiffEntry,
  DiffKind,
  DivergenceReport,
  FingerprintFunction,
  ProviderAdapter,
  RecordedTurn,
  RedactionContext,
  RedactionOptions,
  RedactionRule,
  ReplayContext,
} from './library/types.ts';
export type { JsonPrimitive, JsonValue } from './types/json.ts';
