import type { Tally } from './history.ts';
import type { Spend } from './report.ts';

export interface ModelDifference {
  /** The model that it is compared with. */
  from: string;
  /** In pass rate, from -1 to 1. */
  passRate: number;
  interval: [number, number];
  verdict: 'better' | 'worse' | 'unclear';
}

/** Every figure is null for a model that is not `complete`. */
export interface ModelResult {
  model: string;
  /** Whether every trial of every contract was checked, on this model. */
  complete: boolean;
  /** Why it is not complete. */
  unchecked: string[];
  trials: number;
  /** The trials that ended in an error. They fail, and may have cost little. */
  errors: number;
  firstError: string | null;
  /** The mean of the contracts' pass rates. */
  passRate: number | null;
  interval: [number, number] | null;
  /** Null also for the model that the others are compared with. */
  difference: ModelDifference | null;
  /** These three are the agent's means for a trial, replayed ones included. Null if unknown. */
  tokens: number | null;
  cost: number | null;
  latency: number | null;
  /** What this run replayed and paid for, the judge included. */
  spend: Spend;
}

export interface ContractResults {
  name: string;
  /** In the order of the models. */
  models: (Tally & { model: string; complete: boolean; brokeAlways: boolean })[];
  /** Between the complete models: not at all, by what chance explains, or by more. */
  differs: 'no' | 'maybe' | 'yes';
}

export interface ModelComparison {
  schemaVersion: 1;
  spec: string;
  models: ModelResult[];
  contracts: ContractResults[];
  warnings: string[];
}
