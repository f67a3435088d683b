import { Command } from 'commander';
import { expect, it } from 'vitest';
import { addCommands } from '../../src/cli/commands.ts';

it('gives every command an example that its flags accept', async () => {
  const open = () => {
    const program = new Command('agentspec').exitOverride();
    addCommands(program);
    return program;
  };
  const examples = [
    ...open()
      .helpInformation()
      .matchAll(/\$ agentspec (.*)/g),
  ];
  const reached: string[] = [];
  for (const [, line] of examples) {
    const program = open();
    for (const command of program.commands) {
      const leaves = command.commands.length > 0 ? command.commands : [command];
      for (const leaf of leaves) leaf.action(() => void reached.push(command.name()));
    }
    await program.parseAsync(line.split(' '), { from: 'user' });
  }
  expect(reached).toEqual(open().commands.map((command) => command.name()));
});
