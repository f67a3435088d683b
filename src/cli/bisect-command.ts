import type { Command } from 'commander';
import {
  CONCURRENCY_FLAG,
  FILTER_FLAG,
  type SuiteFlags,
  TAG_FLAG,
  withSuiteFlags,
} from './flags.ts';

export interface BisectFlags extends SuiteFlags {
  filter?: string[];
  tag?: string[];
  concurrency?: number;
  json?: string;
}

const EXIT_CODES = `
Exit codes:
  0  it has an answer for a failing contract, or none fails
  2  the command, the spec or a stored file is wrong
  3  it could not tell`;

export function addBisectCommand(program: Command): void {
  withSuiteFlags(
    program.command('bisect').description('find which edits broke the failing contracts'),
  )
    .option(...FILTER_FLAG)
    .option(...TAG_FLAG)
    .option(...CONCURRENCY_FLAG)
    .option('--json <file>', 'write the causes as JSON')
    .addHelpText('after', EXIT_CODES)
    .action(async (flags: BisectFlags) => (await import('./run-bisect.ts')).runBisect(flags));
}
