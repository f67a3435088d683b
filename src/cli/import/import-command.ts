import type { Command } from 'commander';
import { DEFAULT_CONFIG } from '../../recording/store/state-layout.ts';
import { repeated } from '../flags.ts';
import type { ImportFlags } from './run-import.ts';

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .description('write contracts from exported traces')
    .argument(
      '<files...>',
      'OpenTelemetry, Langfuse or LangSmith exports, or chat logs, as JSON or JSON Lines',
    )
    .requiredOption('--out <file>', 'the YAML file to write, which must not exist yet')
    .option('--max <number>', 'the most contracts, picked to cover the most tool paths', '25')
    .option('--redact <regex>', 'redact what this /pattern/ matches too; may be repeated', repeated)
    .option('-c, --config <file>', 'the spec that is to include them', DEFAULT_CONFIG)
    .action(async (files: string[], flags: ImportFlags) =>
      (await import('./run-import.ts')).runImport(files, flags),
    );
}
