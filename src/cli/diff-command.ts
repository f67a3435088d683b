import type { Command } from 'commander';
import { type SuiteFlags, withSuiteFlags } from './flags.ts';
import { detectScreen, EXIT, print } from './screen.ts';

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .description('print the accepted conversations against the present ones, with no model call')
    .argument('[name]', "a contract's name, or part of it (default: every contract)");
  withSuiteFlags(command).action(diff);
}

async function diff(name: string | undefined, flags: SuiteFlags): Promise<void> {
  const { replayAccepted } = await import('../engine/diff/replay-accepted.ts');
  const { renderDiff } = await import('../report/diff-text.ts');
  const { report, without } = await replayAccepted(name, flags);
  if (report) print(renderDiff(report, detectScreen(), without));
  else
    print(
      'No accepted recording was found, so there is nothing to compare with. "agentspec test --update" accepts those of the contracts that pass; mock makes none.',
    );
  const isAnswer = report?.contracts.some(({ verdict }) => verdict !== 'error');
  if (!isAnswer) process.exitCode = EXIT.unchecked;
}
