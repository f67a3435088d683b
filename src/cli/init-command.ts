import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { codeOf, InputError, messageOf } from '../base/errors.ts';
import { npxCommand, VERSION } from '../base/version.ts';
import { DEFAULT_CONFIG } from '../recording/store/state-layout.ts';
import { print } from './screen.ts';

const WORKFLOW_FILE = '.github/workflows/agent-spec.yml';
const INSTALLED_CLI = 'node_modules/.bin/agentspec';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('write a starter spec that passes with no key')
    .option('--workflow', `also write ${WORKFLOW_FILE}`)
    .action(init);
}

async function init(flags: { workflow?: boolean }): Promise<void> {
  const { STARTER_SPEC, STARTER_WORKFLOW } = await import('./starter-files.ts');
  create(DEFAULT_CONFIG, STARTER_SPEC);
  if (flags.workflow) create(WORKFLOW_FILE, STARTER_WORKFLOW);
  // A bare name invites `npx agentspec`, which fetches somebody else's package of that name.
  const cli = existsSync(INSTALLED_CLI) ? INSTALLED_CLI : npxCommand(`v${VERSION}`);
  print(`\nNext, run the contracts: ${cli} test`);
}

function create(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx' });
    print(`Wrote ${file}`);
  } catch (cause) {
    if (codeOf(cause) === 'EEXIST') return print(`Kept ${file}, which already exists`);
    throw new InputError({
      file,
      message: `could not be written (${messageOf(cause)}). Run init in a writable folder.`,
    });
  }
}
