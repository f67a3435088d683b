import type { Command } from 'commander';
import { parseMode, parseTrials } from '../engine/options.ts';
import { DEFAULT_CONFIG } from '../recording/store/state-layout.ts';
import {
  CONCURRENCY_FLAG,
  DIR_FLAG,
  FILTER_FLAG,
  repeated,
  TAG_FLAG,
  type TestFlags,
} from './flags.ts';

export interface CompareFlags extends Omit<TestFlags, 'model'> {
  model?: string[];
}

const EXIT_CODES = `
Exit codes:
  0  every model was fully checked, however well it did
  2  the command, the spec or a stored file is wrong
  3  a model could not be fully checked`;

export function addCompareCommand(program: Command): void {
  program
    .command('compare')
    .description('run the contracts on several models, and set them side by side')
    .option('--model <name>', 'give two or more; the others are compared with the first', repeated)
    .option('-c, --config <file>', 'the spec', DEFAULT_CONFIG)
    .option('--agent <name>', "another agent than the spec's")
    .option(...DIR_FLAG)
    .option(...FILTER_FLAG)
    .option(...TAG_FLAG)
    .option('--sample <n>', "trials of each contract (default: the contract's sample)", (text) =>
      parseTrials(text, '--sample'),
    )
    .option('--mode <mode>', 'auto (default), replay or live', (text) => parseMode(text, '--mode'))
    .option(...CONCURRENCY_FLAG)
    .option('--json <file>', 'write the comparison as JSON')
    .option('--markdown <file>', 'write it as Markdown')
    .option('--html <file>', 'write one page, with a plot of cost against pass rate')
    .addHelpText('after', EXIT_CODES)
    .action(async (flags: CompareFlags) => (await import('./run-compare.ts')).runCompare(flags));
}
