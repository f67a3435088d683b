// The words of an import, in the order in which they arise:
//
//   file -> Span (envelopes/) -> Step (conventions/) -> ImportedTrace -> contract (contracts/)
import type { HistoryMessage } from '../types/trace.ts';

export type Fields = Record<string, unknown>;

/** What an envelope or a convention says about a span. */
export interface Facts {
  kind?: 'model' | 'tool';
  tool?: string;
  callId?: string;
  /** In any provider's or framework's shape. */
  input?: unknown;
  output?: unknown;
  tokens?: number;
}

interface Position {
  id: string;
  parentId?: string;
  name: string;
  /** In milliseconds. */
  start?: number;
  end?: number;
  error?: string;
  /** A log record, which adds to the span of its id. */
  isLog?: boolean;
}

/** A span, observation or run, out of its envelope. */
export interface Span extends Position {
  attributes: Fields;
  events: { name: string; attributes: Fields }[];
  /** From an envelope that has its own fields for them. */
  facts?: Facts;
}

/** What an envelope finds.  */
export type Found = { traceId: string; span: Span } | { chat: Fields };

export interface Call {
  id?: string;
  name: string;
  args?: unknown;
}

export interface Message {
  role: 'user' | 'assistant' | 'tool';
  /** Empty for a tool's result, which no contract holds. */
  text: string;
  calls?: Call[];
  /** For a tool's result. */
  callId?: string;
  failed?: boolean;
  hasMedia?: boolean;
  /** Text that nothing marks as the user's, such as a function's argument. */
  isGuess?: boolean;
}

/** A span, whatever its convention, with only what a contract can use. */
export interface Step extends Position, Pick<Facts, 'kind' | 'callId' | 'tokens'> {
  input: Message[];
  output: Message[];
  hasInput?: boolean;
  args?: unknown;
  /** A tool gave back an error. */
  failed?: boolean;
  /** The setting that makes its source record content. */
  contentSetting?: string;
}

export interface ToolRun {
  name: string;
  args?: unknown;
  /** Which reply of the outermost agent asked for it, if that is known. */
  reply?: number;
  /** `ok` only if the result went back to a model, where a contract can see it. */
  result: 'ok' | 'failed' | 'unseen';
}

export interface ImportedTurn {
  input: string;
  tools: ToolRun[];
  /** The trace shows an answer, and no sign of a call. */
  usedNoTool: boolean;
}

export interface ImportedTrace {
  /** The conversation before the first turn. */
  history: HistoryMessage[];
  turns: ImportedTurn[];
  tokens?: number;
  steps?: number;
  ms?: number;
}

export type Reading =
  { kind: 'trace'; trace: ImportedTrace } | { kind: 'error' | 'unusable'; reason: string };

export interface Source {
  file: string;
  line?: number;
  id?: string;
}
