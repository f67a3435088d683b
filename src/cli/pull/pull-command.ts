import type { Command } from 'commander';
import { withSuiteFlags } from '../flags.ts';
import type { PullFlags } from './pull.ts';

export function addPullCommand(program: Command): void {
  withSuiteFlags(program.command('pull'))
    .description('fetch what CI recorded, so that it is not paid for again')
    .option('--pr <number>', "a pull request's recordings (default: the default branch's)")
    .option('--repo <owner/name>', 'the repository (default: that of the remote origin)')
    .option('--artifact <name>', "the workflow's artifact-name, if it sets one")
    .action(async (flags: PullFlags) => (await import('./pull.ts')).pull(flags));
}
