import type * as z from 'zod';
import type { CheckPrograms } from '../agents/worker/check-programs.ts';
import type { Contract, Rule } from '../types/contract.ts';
import type { When } from '../types/service.ts';
import type { Trace, TrialTrace } from '../types/trace.ts';
import type { WantedCall } from './match-args.ts';

/** Why an assertion does not hold. */
export interface Violation {
  /** What was expected, and what happened. */
  message: string;
  /** The tool call that broke it, from 0 within the trace that was checked. */
  call?: number;
}

/** Rejects when it cannot answer. */
export type Judge = (prompt: string) => Promise<string>;

export interface CheckContext {
  /** The suite's folder. */
  dir: string;
  judge: Judge | null;
  /** Starts checks in other languages. Only a suite's run has it. */
  programs?: () => Promise<CheckPrograms>;
  /** Has the last word on each assertion that was checked. */
  review?(
    checked: { rule: Rule; turn: number | null; always: boolean },
    trace: Trace,
    found: Violation | null,
  ): Violation | null;
}

/** What a check may need in order to load. */
export type Loading = Pick<TrialScope, 'dir' | 'programs' | 'contract'>;

/** `turn` is null for an assertion on the whole trial. */
export type TrialScope = CheckContext & {
  contract: Contract;
  trial: TrialTrace;
  turn: number | null;
};

/** A check gives null when the assertion holds. Only one that needs more than a trace may wait. */
type Check<R> =
  | { needs?: undefined; check(rule: R, trace: Trace): Violation | null }
  | {
      needs: 'a judge' | 'its module loaded' | 'the schema validator';
      check(rule: R, trace: Trace, context: TrialScope): Promise<Violation | null>;
    };

export type AssertionDefinition<R> = Check<NoInfer<R>> &
  Traits<NoInfer<R>> & { schema: z.ZodType<R> };

interface Traits<R> {
  /** The value as a spec would spell it. */
  spell(rule: R): string;
  /** Loads what the check needs, before any trial is paid for. Throws, or gives warnings. */
  prepare?(rule: R, loading: Loading): Promise<string[]>;
  /** A warning for a rule that could never fail or pass. `timeoutMs` is Infinity if the spec sets one. */
  lint?(rule: R, timeoutMs: number): string | false;
  /** The tools that it names, so that a misspelt one can be pointed out. */
  tools?(rule: R): string[];
  /** The service that it names, which the spec must declare, and which of its calls. */
  service?(rule: R): { service: string; when: When | undefined };
  /** The call that it only sets a limit on, so that arguments which no call could hold are pointed out. */
  limitedCall?(rule: R): WantedCall | false;
  /** It forbids something in the output, so an empty one meets it. */
  bansText?: true;
  /** On a whole conversation, it reads only the last turn. */
  readsLastTurn?: true;
  /** Not checked once a crash has failed the trial, unless it is under `always`. */
  skippedAfterCrash?: true;
}

/** `schema` turns the value in a spec into the rule that the other parts are given. */
export function defineAssertion<R>(definition: AssertionDefinition<R>): AssertionDefinition<R> {
  return definition;
}

export function notSupplied(expected: string, data: string, advice?: string): Violation {
  return {
    message: `expected ${expected}, but the agent's ${data} could not be seen. Let its model calls be recorded, or have it report them in its trace.${advice ? ` ${advice}` : ''}`,
  };
}

export function callsNotSeen(expected: string, { unreadApi }: Trace): Violation {
  if (unreadApi === undefined) return notSupplied(expected, 'tool calls');
  return {
    message: `expected ${expected}, but the agent's tool calls could not be seen: it asked a model through ${unreadApi}, whose answers are not read. Have the agent report its calls in its trace.`,
  };
}

/** A banned call that a framework held for approval was still asked for, though it may not have run. */
export function noteOnResult({ unanswered }: Trace, call = -1): string {
  return unanswered?.[call] ? ' (asked for, but no result came back)' : '';
}
