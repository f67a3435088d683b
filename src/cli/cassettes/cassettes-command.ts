import type { Command } from 'commander';
import { DEFAULT_CONFIG } from '../../recording/store/state-layout.ts';

export interface CassetteFlags {
  config: string;
  dir?: string;
  json?: boolean;
}

export interface PruneFlags extends CassetteFlags {
  yes?: boolean;
  local?: boolean;
  name?: string[];
}

export function addCassettesCommand(program: Command): void {
  const load = () => import('./subcommands.ts');
  const cassettes = program
    .command('cassettes')
    .description('look after the cassettes of contracts and of the library');
  const add = (name: string, description: string): Command =>
    cassettes
      .command(name)
      .description(description)
      .option('-c, --config <file>', 'the spec', DEFAULT_CONFIG)
      .option('--dir <dir>', 'look here, not in .agentspec and .agentcassette/cassettes')
      .option('--json', 'print JSON');

  add('list', 'list every cassette').action(async (flags: CassetteFlags) =>
    (await load()).list(flags),
  );
  add('stats', 'add up what is recorded, and what replays saved').action(
    async (flags: CassetteFlags) => (await load()).stats(flags),
  );
  add('verify', 'fail on a damaged, stale or unused cassette')
    .argument('[command...]', 'after --: a command to run next, with replay forced')
    .action(async (command: string[], flags: CassetteFlags) =>
      (await load()).verify(command, flags),
    );
  add('prune', 'list unused cassettes, or delete the named ones')
    .option('--name <name...>', 'an unused cassette to delete, by name or path')
    .option('--local', "the recordings that git ignores, but for the baseline's")
    .option('--yes', 'really delete them')
    .action(async (flags: PruneFlags) => (await load()).prune(flags));
}
