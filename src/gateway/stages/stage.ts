import type { ChoosingSession } from '../../matching/choose-recording.ts';
import type { Redactor } from '../../redaction/redactor.ts';
import type { Exchange } from '../../types/exchange.ts';
import type { GatewayCall } from '../http/live-call.ts';
import type { ExchangeLog } from '../trial/exchange-log.ts';
import type { TrialClock } from '../trial/trial-clock.ts';
import type { TrialEnding } from '../trial/trial-ending.ts';

/** Null when the call has ended the trial. */
export type Handler = (call: GatewayCall) => Promise<Response | null> | Response | null;

/** One step of the gateway. It answers a call, ends the trial, or hands the call to `next`. */
export type Stage = (call: GatewayCall, next: Handler) => ReturnType<Handler>;

/** What the stages of one gateway share. */
export interface TrialState {
  session: ChoosingSession;
  redactor: Redactor;
  clock: TrialClock;
  log: ExchangeLog;
  ending: TrialEnding;
}

/** A track's exchanges so far: those that are whole, or all of them once they are. */
export interface History {
  now(): readonly Exchange[];
  settled(): Promise<readonly Exchange[]>;
}

/** Stages that come before the recording. */
export type EarlyStages = (history: History) => Stage[];

export function pipeline(stages: readonly Stage[]): Handler {
  return stages.reduceRight<Handler>(
    (next, stage) => (call) => stage(call, next),
    () => null,
  );
}
