import type { Command } from 'commander';
import { filterContracts } from '../engine/suite/select-contracts.ts';
import { readCassette } from '../recording/format/cassette-file.ts';
import { cassettePath, stateLayout } from '../recording/store/state-layout.ts';
import { plainText } from '../report/plain-text.ts';
import { loadSuite } from '../spec/load-suite.ts';
import { type SuiteFlags, withSuiteFlags } from './flags.ts';
import { detectScreen, print } from './screen.ts';

export function addShowCommand(program: Command): void {
  const command = program
    .command('show')
    .description("print contracts' recorded trials as conversations")
    .argument('[name]', "a contract's name, or part of it (default: every contract)");
  withSuiteFlags(command).action(show);
}

async function show(name: string | undefined, flags: SuiteFlags): Promise<void> {
  const { renderCassette } = await import('../report/transcript.ts');
  const where = { ...flags, cwd: process.cwd() };
  const suite = await loadSuite(where);
  const layout = stateLayout(where, suite.overrides);
  const exact = suite.contracts.filter((contract) => contract.name === name);

  (exact.length > 0 ? exact : filterContracts(suite, name)).forEach((contract, at) => {
    const cassette = readCassette(cassettePath(layout, contract.id));
    if (at > 0) print('');
    print(
      cassette
        ? renderCassette({ ...cassette, contract: contract.name }, detectScreen())
        : plainText(
            `${contract.name}: nothing is recorded. "agentspec test" records an agent's model calls; mock makes none.`,
          ),
    );
  });
}
