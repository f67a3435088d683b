import type { ContractReport, TrialReport } from './report.ts';

export type Progress =
  | { kind: 'started'; contracts: number }
  | { kind: 'trial'; contract: string; source: TrialReport['source'] }
  | { kind: 'contract'; contract: ContractReport }
  /** A provider asked for a pause. */
  | { kind: 'waiting'; ms: number; reason: string };
