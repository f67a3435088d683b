import type { Command } from 'commander';
import { openSuite } from '../engine/suite/open-suite.ts';
import { contractsNamed } from '../engine/suite/select-contracts.ts';
import { ContractFiles } from '../recording/store/contract-files.ts';
import { plainText } from '../report/plain-text.ts';
import { type SuiteFlags, withSuiteFlags } from './flags.ts';
import { detectScreen, print } from './screen.ts';

export function addShowCommand(program: Command): void {
  const command = program
    .command('show')
    .description("print contracts' recorded trials as conversations")
    .argument('[name]', "a contract's name, or part of it (default: every contract)")
    .option('--full', 'print long prompts whole');
  withSuiteFlags(command).action(show);
}

async function show(
  name: string | undefined,
  flags: SuiteFlags & { full?: boolean },
): Promise<void> {
  const { renderCassette } = await import('../report/transcript.ts');
  const { suite, layout } = await openSuite(flags);

  contractsNamed(suite, name).forEach((contract, at) => {
    const files = new ContractFiles(layout, contract.id);
    const [stored, unwritten] = [files.cassette(), files.unwritten()];
    const trials = unwritten.length > 0 ? unwritten : stored;
    if (at > 0) print('');
    print(
      trials.length > 0
        ? renderCassette(
            { trials, contract: contract.name },
            { ...detectScreen(), full: flags.full },
          )
        : plainText(
            `${contract.name}: nothing is recorded. "agentspec test" records an agent's model calls; mock makes none.`,
          ),
    );
    if (unwritten.length > 0)
      print('These are the latest recordings, which are not in the cassette yet.');
  });
}
