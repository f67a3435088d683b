import type { Command } from 'commander';
import { renderContractLine } from '../report/terminal.ts';
import { baselineOptions, DIR_FLAG, type VerdictFlags, withVerdictFlags } from './flags.ts';
import { presentReport } from './present-report.ts';
import { detectScreen, print } from './screen.ts';

export function addMergeCommand(program: Command): void {
  const command = program
    .command('merge')
    .description("join the shards' reports into one verdict")
    .argument('<reports...>', 'the --json report of every shard')
    .option(...DIR_FLAG);
  withVerdictFlags(command).action(merge);
}

async function merge(files: string[], flags: VerdictFlags): Promise<void> {
  const { mergeReports, readReport } = await import('../engine/results/merge-reports.ts');
  const report = await mergeReports(files.map(readReport), baselineOptions(flags));
  const screen = detectScreen();
  for (const contract of report.contracts) print(renderContractLine(contract, screen));
  await presentReport(report, flags, screen);
}
