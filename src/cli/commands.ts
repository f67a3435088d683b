import type { Command } from 'commander';
import { addBisectCommand } from './bisect-command.ts';
import { addCassettesCommand } from './cassettes/cassettes-command.ts';
import { addCompareCommand } from './compare-command.ts';
import { addDiffCommand } from './diff-command.ts';
import { addImportCommand } from './import/import-command.ts';
import { addInitCommand } from './init/init-command.ts';
import { addListCommand } from './list-command.ts';
import { addMergeCommand } from './merge-command.ts';
import { addMutateCommand } from './mutate-command.ts';
import { addPullCommand } from './pull/pull-command.ts';
import { addShowCommand } from './show-command.ts';
import { addTestCommand } from './test-command.ts';

/** By what a user is trying to do, each with the flags of an example. */
const GROUPS: Record<string, [add: (program: Command) => void, example: string][]> = {
  'Write contracts:': [
    [addInitCommand, '--workflow'],
    [addImportCommand, 'traces.json --out imported.yaml'],
    [addMutateCommand, '--min-score 0.8'],
    [addListCommand, ''],
  ],
  'Test a change:': [
    [addTestCommand, '--filter refund --watch'],
    [addCompareCommand, '--model large --model small'],
  ],
  'Find out what happened:': [
    [addShowCommand, 'refund'],
    [addDiffCommand, 'refund'],
    [addBisectCommand, '--filter refund'],
  ],
  'Work with CI and recordings:': [
    [addPullCommand, '--pr 42'],
    [addMergeCommand, 'shard-1.json shard-2.json'],
    [addCassettesCommand, 'stats'],
  ],
};

export function addCommands(program: Command): void {
  const examples = new Map<Command | undefined, string>();
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const [add, example] of commands) {
      add(program);
      const added = program.commands.at(-1);
      examples.set(added, `\n$ agentspec ${added?.name()} ${example}`.trimEnd());
    }
  }
  program
    .commandsGroup('More:')
    .helpCommand('help [command]', "list a command's flags")
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      subcommandDescription: (command) => command.description() + (examples.get(command) ?? ''),
    });
}
