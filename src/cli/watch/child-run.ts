// Node caches a module for good, so only a new process sees an edited agent.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runSpend } from '../../engine/results/spend.ts';
import { unseenTrials } from '../../report/wording/spend.ts';
import type { Report, Spend } from '../../types/report.ts';
import type { TestFlags } from '../flags.ts';
import { EXIT } from '../screen.ts';

export interface RunSummary {
  /** The ids of the contracts that ran and did not pass. */
  open: string[];
  spend: Spend;
  /** Also true for an agent whose calls are not seen. */
  mayHavePaid: boolean;
  /** When the agents had stopped. */
  endedAt: number;
}

const summaryPath = (plan: string): string => `${plan}.summary`;

/** The summary is null for a run that was refused, or that crashed. */
export async function runInChild(
  flags: TestFlags,
  signal: AbortSignal,
): Promise<{ exitCode: number; summary: RunSummary | null }> {
  const dir = mkdtempSync(join(tmpdir(), 'agentspec-watch-'));
  const plan = join(dir, 'plan.json');
  writeFileSync(plan, JSON.stringify(flags));
  const cli = [...process.execArgv, ...process.argv.slice(1, 2)];
  const child = spawn(process.execPath, [...cli, 'test', '--watch-plan', plan], {
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const interrupt = (): void => void child.kill('SIGINT');
  signal.addEventListener('abort', interrupt);
  try {
    await once(child, 'exit');
    const path = summaryPath(plan);
    return {
      exitCode: child.exitCode ?? EXIT.unchecked,
      summary: existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as RunSummary) : null,
    };
  } finally {
    signal.removeEventListener('abort', interrupt);
    rmSync(dir, { recursive: true, force: true });
  }
}

/** The child's side. */
export async function followPlan(
  plan: string,
  test: (flags: TestFlags) => Promise<Report>,
): Promise<void> {
  const report = await test(JSON.parse(readFileSync(plan, 'utf8')) as TestFlags);
  const { totals, run, contracts } = report;
  const spend = runSpend(report);
  const summary: RunSummary = {
    open: contracts
      .filter(({ verdict }) => !['pass', 'known', 'skipped'].includes(verdict))
      .map(({ id }) => id),
    spend,
    mayHavePaid:
      spend.liveCalls + (totals.services?.liveCalls ?? 0) > 0 ||
      (run.agent !== 'mock' && unseenTrials(report) > 0),
    endedAt: Date.parse(run.startedAt) + run.durationMs,
  };
  writeFileSync(summaryPath(plan), JSON.stringify(summary));
}
