import type { Command } from 'commander';
import { listProviders } from '../agents/model/presets.ts';
import { listAdapters } from '../agents/registry.ts';
import { plainText } from '../report/plain-text.ts';
import { print, table } from './screen.ts';

export function addListCommand(program: Command): void {
  program
    .command('list')
    .description('list adapters and providers, and which keys are set')
    .action(list);
}

function list(): void {
  const adapters = listAdapters().map(({ name, description }) => [name, description]);
  const providers = listProviders(process.env).map((entry) => [
    entry.agent,
    entry.provider,
    entry.keyVariable ?? '(none needed)',
    entry.keyVariable === null ? '' : entry.keySet ? 'set' : 'not set',
    entry.defaultModel ?? '(name one)',
    entry.baseURL ?? '(name one)',
  ]);
  print(table([['AGENT', 'RUNS'], ...adapters]));
  print(
    `\n${plainText(table([['AGENT', 'PROVIDER', 'KEY', '', 'DEFAULT MODEL', 'BASE URL'], ...providers]))}`,
  );
}
