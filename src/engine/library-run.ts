import type { RunOptions } from '../types/options.ts';
import type { Report } from '../types/report.ts';
import { runEngine } from './run-suite.ts';

/** Runs a spec as `agentspec test` does, and prints nothing. Rejects where that exits with 2. */
export const runSuite: (options?: RunOptions) => Promise<Report> = runEngine;
