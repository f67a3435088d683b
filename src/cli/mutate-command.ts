import type { Command } from 'commander';
import { InputError } from '../base/errors.ts';
import { FILTER_FLAG, type SuiteFlags, TAG_FLAG, withSuiteFlags } from './flags.ts';

export interface MutateFlags extends SuiteFlags {
  filter?: string[];
  tag?: string[];
  minScore?: number;
  json?: string;
}

const EXIT_CODES = `
Exit codes:
  0  it has a score, at or above --min-score
  1  the score is below --min-score
  2  the command, the spec or a stored file is wrong
  3  no contract could be scored, or with --min-score not every one`;

export function addMutateCommand(program: Command): void {
  withSuiteFlags(
    program
      .command('mutate')
      .description('score the contracts by the faults that they would catch'),
  )
    .option(...FILTER_FLAG)
    .option(...TAG_FLAG)
    .option('--min-score <n>', 'fail below this score, from 0 to 1', parseScore)
    .option('--json <file>', 'write the scores as JSON')
    .addHelpText('after', EXIT_CODES)
    .action(async (flags: MutateFlags) => (await import('./run-mutate.ts')).runMutate(flags));
}

function parseScore(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) <= 1) return Number(text);
  throw new InputError(`--min-score is "${text}". Give a number from 0 to 1, such as 0.8.`);
}
