import { type Command, Option } from 'commander';
import { parseMode, parseShard, parseTrials } from '../engine/options.ts';
import { runEngine } from '../engine/run-suite.ts';
import type { Report } from '../types/report.ts';
import {
  baselineOptions,
  CONCURRENCY_FLAG,
  FILTER_FLAG,
  TAG_FLAG,
  type TestFlags,
  withSuiteFlags,
  withVerdictFlags,
} from './flags.ts';
import { interruption } from './interruption.ts';
import { presentReport } from './present-report.ts';
import { showProgress } from './progress.ts';
import { detectScreen, print } from './screen.ts';

const EXIT_CODES = `
Exit codes:
  0  every contract that ran passed, is a known failure or is quarantined
  1  a contract failed or is inconclusive, the suite got worse,
     or --fail-on-drift found high drift
  2  the command, the spec or a stored file is wrong, or no contract matched
  3  nothing failed, but not everything could be checked, or nothing was`;

export function addTestCommand(program: Command): void {
  const command = withSuiteFlags(program.command('test').description('run the contracts'))
    .option(...FILTER_FLAG)
    .option(...TAG_FLAG)
    .option('--mode <mode>', 'auto (default), replay, record or live', (text) =>
      parseMode(text, '--mode'),
    )
    .option(...CONCURRENCY_FLAG)
    .option('--resolve', 'first mend merge conflicts in cassettes and baselines')
    .option('--shard <i/n>', 'run one share of the contracts, for "agentspec merge"', (text) =>
      parseShard(text, '--shard'),
    )
    .optionsGroup('While you edit:')
    .option('--sample <n>', 'run exactly n trials of each contract', (text) =>
      parseTrials(text, '--sample'),
    )
    .option('--trial <n>', 'run only trial n of each contract, counted from 1', (text) =>
      parseTrials(text, '--trial'),
    )
    .option('--show', "print every trial's conversation")
    .option('--watch', 'run again whenever a file is saved')
    .addOption(new Option('--watch-plan <file>').hideHelp());
  withVerdictFlags(command)
    .addHelpText('after', EXIT_CODES)
    .action(async (flags: TestFlags) => {
      if (flags.watch) await (await import('./watch/watch.ts')).watch(flags, interruption());
      else if (flags.watchPlan)
        await (await import('./watch/child-run.ts')).followPlan(flags.watchPlan, test);
      else await test(flags);
    });
}

async function test(flags: TestFlags): Promise<Report> {
  const screen = detectScreen();
  const progress = showProgress(screen);
  const report = await runEngine({
    ...flags,
    ...baselineOptions(flags),
    signal: interruption(),
    onProgress: progress.update,
  }).finally(progress.stop);
  if (flags.show) print((await import('../report/trials-text.ts')).renderTrials(report, screen));
  await presentReport(report, flags, screen);
  return report;
}
