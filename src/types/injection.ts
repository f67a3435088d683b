import type { JsonValue } from './json.ts';

export type ToolOutcome = { result: JsonValue } | { error: JsonValue };

/** What an item of `inject` breaks, and how. It is hashed as part of the contract's input. */
export type Breakage = {
  /** It fits only this many calls of a trial. */
  times?: number;
} & (
  | { kind: 'tool'; tool: string; outcome: ToolOutcome }
  | { kind: 'model'; status: number; body?: JsonValue }
);

export interface Injection {
  file: string;
  line: number;
  breakage: Breakage;
}
