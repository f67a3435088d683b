import type { EarlyStages } from '../gateway/stages/stage.ts';
import type { ServiceStage } from '../services/ask.ts';
import type { Injection } from '../types/injection.ts';
import type { TrialTrace } from '../types/trace.ts';
import { Injections } from './injections.ts';
import { modelFailureStage } from './model-failure.ts';
import { serviceFailureStage } from './service-failure.ts';
import { ToolResults } from './tool-results.ts';

export interface TrialInjections {
  stages: EarlyStages;
  serviceStage: ServiceStage;
  /** The trace as the assertions are to see it. `isScripted` is for the mock agent. */
  finish(trace: TrialTrace, isScripted: boolean): TrialTrace;
}

/** Applies a contract's `inject` to one play of one trial. */
export function openInjections(all: readonly Injection[]): TrialInjections {
  const injections = new Injections(all);
  const results = new ToolResults(injections);
  return {
    stages: (history) => [modelFailureStage(injections), results.stage(history)],
    serviceStage: serviceFailureStage(injections),
    finish(trace, isScripted) {
      const calls = trace.turns.flatMap((turn) => turn.trace.toolCalls ?? []);
      if (isScripted) results.fireFor(calls);
      results.showIn(calls);
      return { ...trace, unfired: injections.unfired() };
    },
  };
}
